#!/bin/bash
# Reference solution: Find the clock in the bedroom.
set -euo pipefail

# table_clock
robo navigate_to_pose 8.22 1.62 -101
robo observe
thing=$(robo resolve_target_query clock --near 7.99,0.42,0.55 --id)

robo done 'Found it.' --object "$thing"
