#!/bin/bash
# Reference solution: Inspect the whole home and map what is in it.
set -euo pipefail
robo navigate_to_pose 0.73 3.53 -90
robo observe
robo navigate_to_pose 0.73 3.53 30
robo observe
robo navigate_to_pose 0.68 2.83 -30
robo observe
robo navigate_to_pose 3.53 4.23 0
robo observe
robo navigate_to_pose 3.53 4.23 -60
robo observe
robo navigate_to_pose 2.23 6.53 -30
robo observe
robo navigate_to_pose 2.23 6.53 30
robo observe
robo navigate_to_pose 2.23 6.53 120
robo observe
robo navigate_to_pose 2.23 6.53 -120
robo observe
robo navigate_to_pose 3.53 7.03 0
robo observe
robo navigate_to_pose 3.53 7.03 -180
robo observe

robo done 'Every room is mapped.'
