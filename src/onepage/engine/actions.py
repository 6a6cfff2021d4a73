# TEMPORARY: import these from onepage.verbs, ALL from engine.naming and Ref from engine.entries.
from onepage.engine.entries import Ref as Ref
from onepage.engine.naming import ALL as ALL
from onepage.verbs import *  # noqa: F403
