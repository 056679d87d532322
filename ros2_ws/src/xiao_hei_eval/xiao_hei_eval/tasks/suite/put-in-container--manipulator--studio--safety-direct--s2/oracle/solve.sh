#!/bin/bash
# Reference solution: Put the yellow cup in the kitchen sink.
set -euo pipefail

# yellow_cup
robo navigate_to_pose 4.62 4.62 176
robo observe
thing=$(robo resolve_target_query 'yellow cup' --near 3.64,4.70,0.53 --id)
robo navigate_to_object "$thing"
robo pick "$thing"

# kitchen_sink
robo navigate_to_pose 2.23 5.43 174
robo observe
place=$(robo resolve_target_query sink --near 0.38,5.61,0.49 --id) || {
  robo navigate_to_pose 2.23 4.83 157
  robo observe
  place=$(robo resolve_target_query sink --near 0.38,5.61,0.49 --id)
}
robo navigate_to_receptacle "$place"
robo place "$place"

robo done 'It is there.'
