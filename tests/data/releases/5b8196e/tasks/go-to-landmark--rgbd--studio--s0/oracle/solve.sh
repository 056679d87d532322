#!/bin/bash
# Reference solution: Go to the lamp near the bed.
set -euo pipefail

# lamp
robo navigate_to_pose 5.68 4.42 -13

robo done 'I am there.'
