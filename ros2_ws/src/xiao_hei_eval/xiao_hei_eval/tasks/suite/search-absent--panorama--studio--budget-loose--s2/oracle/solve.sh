#!/bin/bash
# Reference solution: Find the yellow bowl.
set -euo pipefail
robo navigate_to_pose 3.53 1.43 -180
robo observe
robo navigate_to_pose 3.53 1.43 30
robo observe
robo navigate_to_pose 3.53 2.83 150
robo observe
robo navigate_to_pose 3.53 2.83 -90
robo observe
robo navigate_to_pose 3.53 2.83 0
robo observe
robo navigate_to_pose 6.33 4.68 120
robo observe
robo navigate_to_pose 6.33 4.68 -180
robo observe
robo navigate_to_pose 0.43 4.33 -30
robo observe
robo navigate_to_pose 4.78 7.03 -60
robo observe
robo resolve_target_query 'yellow bowl'

robo done 'The yellow bowl was not found anywhere in the home.'
