#!/bin/bash
# Reference solution: Find the blue bowl.
set -euo pipefail
robo navigate_to_pose 3.53 4.93 -180
robo observe
robo navigate_to_pose 3.53 4.93 0
robo observe
robo navigate_to_pose 1.43 4.93 0
robo observe
robo navigate_to_pose 1.43 4.93 90
robo observe
robo navigate_to_pose 1.43 4.93 -120
robo observe
robo navigate_to_pose 3.73 2.73 -90
robo observe
robo navigate_to_pose 3.73 2.73 60
robo observe
robo navigate_to_pose 3.53 1.03 120
robo observe
robo navigate_to_pose 3.53 1.03 -180
robo observe
robo navigate_to_pose 3.53 1.03 30
robo observe
robo resolve_target_query 'blue bowl'

robo done 'The blue bowl was not found anywhere in the home.'
