#!/usr/bin/env python
from peerrevenue.cli import main

if __name__ == "__main__":
    main()
