#!/bin/bash
# Reference solution: Put the purple book in the toy bin.
set -euo pipefail

# purple_book
robo navigate_to_pose 3.38 4.42 98
robo observe
thing=$(robo resolve_target_query 'purple book' --near 3.19,5.66,0.78 --id)
robo navigate_to_object "$thing"
robo pick "$thing" || true  # it is knocked aside

# purple_book
robo navigate_to_pose 1.83 5.03 16
robo observe
thing=$(robo resolve_target_query 'purple book' --near 2.96,5.34,0.78 --id)
robo navigate_to_object "$thing"
robo pick "$thing"

# toy_bin
robo navigate_to_pose 7.43 4.23 -1
robo observe
place=$(robo resolve_target_query 'toy bin' --near 9.08,4.20,0.19 --id) || {
  robo navigate_to_pose 7.48 3.62 20
  robo observe
  place=$(robo resolve_target_query 'toy bin' --near 9.08,4.20,0.19 --id)
}
robo navigate_to_receptacle "$place"
robo place "$place"

robo done 'It is there.'
