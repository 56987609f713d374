#!/usr/bin/env python
from govqa.cli import main

if __name__ == "__main__":
    main()
