#!/bin/bash
# Reference solution: Fetch the blue cup and put it on the bedside table closest to the wardrobe.
set -euo pipefail

# blue_cup
robo navigate_to_pose 3.23 3.23 -176
robo observe
thing=$(robo resolve_target_query 'blue cup' --near 2.26,3.16,0.53 --id)
robo navigate_to_object "$thing"
robo pick "$thing"

# nightstand
robo navigate_to_pose 8.22 1.83 -95
robo observe
place=$(robo resolve_target_query nightstand --near 8.09,0.28,0.24 --id) || {
  robo navigate_to_pose 8.22 2.43 -94
  robo observe
  place=$(robo resolve_target_query nightstand --near 8.09,0.28,0.24 --id)
}
robo navigate_to_receptacle "$place"
robo place "$place"

robo done 'It is there.'
