#!/bin/bash
# Reference solution: Find the candle that is closest to the speaker.
set -euo pipefail

# candle_2
robo navigate_to_pose 7.03 0.43 -10
robo observe
thing=$(robo resolve_target_query candle --near 8.17,0.21,1.05 --id)

robo done 'Found it.' --object "$thing"
