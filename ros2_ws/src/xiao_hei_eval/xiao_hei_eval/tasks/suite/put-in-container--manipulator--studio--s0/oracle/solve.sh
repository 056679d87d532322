#!/bin/bash
# Reference solution: Put the yellow book in the bookcase.
set -euo pipefail

# yellow_book
robo navigate_to_pose 1.62 1.62 4
robo observe
thing=$(robo resolve_target_query 'yellow book' --near 2.76,1.70,0.78 --id)
robo navigate_to_object "$thing"
robo pick "$thing"

# bookshelf
robo navigate_to_pose 2.78 3.83 142
robo observe
place=$(robo resolve_target_query bookshelf --near 0.74,5.39,0.93 --id) || {
  robo navigate_to_pose 3.03 4.42 157
  robo observe
  place=$(robo resolve_target_query bookshelf --near 0.74,5.39,0.93 --id)
}
robo navigate_to_receptacle "$place"
robo place_inside "$place"

robo done 'It is there.'
