#!/bin/bash
# Reference solution: Go to the bookshelf that is near the sofa.
set -euo pipefail

# bookshelf
robo navigate_to_pose 1.33 4.73 131

robo done 'I am there.'
