#!/bin/bash
# Reference solution: Go to the office chair next to the couch.
set -euo pipefail

# office_chair
robo navigate_to_pose 4.38 1.62
robo navigate_to_pose 3.78 1.18
robo navigate_to_pose 2.98 1.12
robo navigate_to_pose 2.23 1.23
robo navigate_to_pose 1.93 1.38 -166

robo done 'I am there.'
