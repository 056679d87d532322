#!/bin/bash
# Reference solution: Go to the TV on the TV cabinet.
set -euo pipefail

# tv
robo navigate_to_pose 8.53 6.23 82

robo done 'I am there.'
