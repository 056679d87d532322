#!/bin/bash
# Reference solution: Tidy the home: put every misplaced thing where it belongs.
set -euo pipefail

# teddy_bear
robo navigate_to_pose 0.73 2.43 -73
robo observe
thing=$(robo resolve_target_query 'teddy bear' --near 1.02,1.47,0.16 --id)
robo navigate_to_object "$thing"
robo pick "$thing"

# toy_bin
robo navigate_to_pose 6.23 5.03 69
robo observe
place=$(robo resolve_target_query 'toy bin' --near 6.83,6.56,0.19 --id) || {
  robo navigate_to_pose 6.23 4.42 74
  robo observe
  place=$(robo resolve_target_query 'toy bin' --near 6.83,6.56,0.19 --id)
}
robo navigate_to_receptacle "$place"
robo place "$place"

# black_pillow
robo navigate_to_pose 5.43 5.03 68
robo observe
thing=$(robo resolve_target_query pillow --near 5.93,6.29,0.64 --id)
robo navigate_to_object "$thing"
robo pick "$thing"

# sofa
robo navigate_to_pose 2.62 7.23 11
robo observe
place=$(robo resolve_target_query sofa --near 5.92,7.85,0.36 --id) || {
  robo navigate_to_pose 2.62 6.62 20
  robo observe
  place=$(robo resolve_target_query sofa --near 5.92,7.85,0.36 --id)
}
robo navigate_to_receptacle "$place"
robo place "$place"

# red_book
robo navigate_to_pose 5.43 4.42 -127
robo observe
thing=$(robo resolve_target_query book --near 4.74,3.51,0.48 --id)
robo navigate_to_object "$thing"
robo pick "$thing"

# bookshelf
robo navigate_to_pose 2.12 6.58 -129
robo observe
place=$(robo resolve_target_query bookshelf --near 0.27,4.24,0.93 --id) || {
  robo navigate_to_pose 1.62 6.62 -120
  robo observe
  place=$(robo resolve_target_query bookshelf --near 0.27,4.24,0.93 --id)
}
robo navigate_to_receptacle "$place"
robo place_inside "$place"

robo done 'Everything is in its place.'
