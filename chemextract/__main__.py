"""`python -m chemextract`."""

import sys

from chemextract.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
