"""What lit.cfg.py and lit.common.cfg.py are made of. docs/lit.md is the manual."""
