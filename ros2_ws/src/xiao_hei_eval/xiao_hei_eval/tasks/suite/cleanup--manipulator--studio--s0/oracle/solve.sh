#!/bin/bash
# Reference solution: Tidy the home: put every misplaced thing where it belongs.
set -euo pipefail

# remote
robo navigate_to_pose 1.03 2.23 100
robo observe
thing=$(robo resolve_target_query remote --near 0.84,3.30,0.44 --id)
robo navigate_to_object "$thing"
robo pick "$thing"

# tv_stand
robo navigate_to_pose 4.03 1.23 3
robo observe
place=$(robo resolve_target_query 'tv stand' --near 6.26,1.36,0.26 --id) || {
  robo navigate_to_pose 4.03 2.73 -32
  robo observe
  place=$(robo resolve_target_query 'tv stand' --near 6.26,1.36,0.26 --id)
}
robo navigate_to_receptacle "$place"
robo place "$place"

# red_book
robo navigate_to_pose 1.43 5.03 -119
robo observe
thing=$(robo resolve_target_query book --near 0.83,3.97,0.45 --id)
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

# toy
robo navigate_to_pose 1.38 5.83 94
robo observe
thing=$(robo resolve_target_query toy --near 1.27,7.15,0.09 --id)
robo navigate_to_object "$thing"
robo pick "$thing"

# toy_bin
robo navigate_to_pose 4.23 4.62 25
robo observe
place=$(robo resolve_target_query 'toy bin' --near 5.78,5.35,0.19 --id) || {
  robo navigate_to_pose 4.03 4.03 37
  robo observe
  place=$(robo resolve_target_query 'toy bin' --near 5.78,5.35,0.19 --id)
}
robo navigate_to_receptacle "$place"
robo place "$place"

robo done 'Everything is in its place.'
