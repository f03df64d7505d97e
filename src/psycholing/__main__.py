import sys

from psycholing.cli import main

sys.exit(main())
