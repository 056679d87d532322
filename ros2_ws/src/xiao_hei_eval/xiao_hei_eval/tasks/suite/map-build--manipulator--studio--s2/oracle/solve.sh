#!/bin/bash
# Reference solution: Inspect the whole home and map what is in it.
set -euo pipefail
robo navigate_to_pose 1.08 4.93 90
robo observe
robo navigate_to_pose 3.53 4.03 120
robo observe
robo navigate_to_pose 3.53 4.03 -180
robo observe
robo navigate_to_pose 3.53 4.03 -30
robo observe
robo navigate_to_pose 3.53 4.03 30
robo observe
robo navigate_to_pose 4.17 5.18 60
robo observe
robo navigate_to_pose 4.17 5.18 120
robo observe
robo navigate_to_pose 4.17 5.18 -120
robo observe
robo navigate_to_pose 6.33 3.08 -120
robo observe

robo done 'Every room is mapped.'
