#!/bin/bash
# Reference solution: Find the plate.
set -euo pipefail

# purple_plate
robo navigate_to_pose 2.83 6.83 -112
robo observe
thing=$(robo resolve_target_query plate --near 2.36,5.68,0.77 --id)

robo done 'Found it.' --object "$thing"
