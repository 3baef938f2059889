"""Makes an entry of `sys.path` such as "../lib" or "~/lib" lead where it would in the user's shell.

A run has a scratch folder as its working directory and its home, so such an entry leads nowhere.
HACKWOOD_ALIASES has a line for each: the entry, a tab, and the folder that is meant.
"""

import os
import sys

ALIASES = {
    os.path.abspath(entry): folder
    for entry, folder in (line.split("\t") for line in os.environ["HACKWOOD_ALIASES"].split("\n"))
}
usual_hook = sys.path_hooks[-1]
sys.path_hooks[-1] = lambda entry: usual_hook(ALIASES.get(os.path.abspath(entry)) or entry)
