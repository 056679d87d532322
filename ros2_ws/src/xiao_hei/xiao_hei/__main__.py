"""`python -m xiao_hei`."""

import sys

from xiao_hei.cli import main

sys.exit(main())
