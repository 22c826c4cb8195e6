#!/usr/bin/env python
from loresite.cli import main

if __name__ == "__main__":
    main()
