#!/bin/bash
# Reference solution: First, go near the bed, and finally stop at the kitchen cabinet with a coffee maker on it, and avoid the path near the chair nearest to the blue pillow.
set -euo pipefail

# bed
robo navigate_to_pose 2.02 3.78
robo navigate_to_pose 2.83 3.68
robo navigate_to_pose 3.38 3.58 5

# kitchen_cabinet
robo navigate_to_pose 2.68 3.68
robo navigate_to_pose 1.98 4.03
robo navigate_to_pose 1.43 4.58
robo navigate_to_pose 1.43 5.38
robo navigate_to_pose 1.23 6.08
robo navigate_to_pose 1.33 6.88
robo navigate_to_pose 1.28 7.18 126

robo done 'I have followed the route.'
