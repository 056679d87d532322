#!/bin/bash
# Reference solution: First, pass between the TV cabinet and the ottoman, and stop by the kitchen cabinet with a coffee maker on it.
set -euo pipefail
robo navigate_to_pose 4.04 3.16 -151
robo navigate_to_pose 3.25 2.72 -151

# kitchen_cabinet_4
robo navigate_to_pose 3.33 9.22 10

robo done 'I have followed the route.'
