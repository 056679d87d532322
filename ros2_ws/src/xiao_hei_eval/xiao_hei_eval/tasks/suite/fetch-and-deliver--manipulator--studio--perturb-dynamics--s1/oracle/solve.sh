#!/bin/bash
# Reference solution: Fetch the red bowl and put it on the coffee table.
set -euo pipefail

# red_bowl
robo navigate_to_pose 1.23 6.03 -26
robo observe
thing=$(robo resolve_target_query 'red bowl' --near 2.30,5.50,0.80 --id)
robo navigate_to_object "$thing"
robo pick "$thing" || robo pick "$thing" || robo pick "$thing"

# coffee_table
robo navigate_to_pose 3.43 7.03 -18
robo observe
place=$(robo resolve_target_query 'coffee table' --near 5.79,6.24,0.24 --id) || {
  robo navigate_to_pose 3.88 7.83 -40
  robo observe
  place=$(robo resolve_target_query 'coffee table' --near 5.79,6.24,0.24 --id)
}
robo navigate_to_receptacle "$place"
robo place "$place"

robo done 'It is there.'
