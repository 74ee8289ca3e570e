"""Search plans: the cases on which each claim is tried. The claims themselves are one folder up."""
