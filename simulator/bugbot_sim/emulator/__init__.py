"""Chips emulated register by register, from their datasheets, and wired to the PyBullet mat in real time.

Nothing here is shared with the drivers, so a mistake in one does not hide behind the other.
"""
