"""The colours and icons that are offered for a record. A file may name any other."""

COLOR_NAMES = {
    "#3f5bd0": "Blue",
    "#62aee0": "Sky blue",
    "#12a0b0": "Teal",
    "#1a9c6b": "Green",
    "#9ccb72": "Light green",
    "#7a8a1e": "Olive",
    "#ecd9a0": "Sand",
    "#e08a1e": "Orange",
    "#d9534f": "Red",
    "#d6539a": "Pink",
    "#b05fd6": "Purple",
    "#9a8578": "Light brown",
    "#6b4f3a": "Brown",
    "#888888": "Grey",
    "#d9cfb8": "Beige",
    "#f2f5f8": "White",
}
COLORS = tuple(COLOR_NAMES)
_ICON_NAMES = """
    home office-building store tent castle gate door-open bus ferry parking stairs ticket
    food silverware-fork-knife coffee glass-cocktail beer ice-cream pizza bed toilet shower hot-tub pool
    beach umbrella-beach sail-boat ski tennis dumbbell spa music ferris-wheel gamepad-variant medical-bag gift
    walk run account account-group human-child human-cane account-tie chef-hat broom lifebuoy dog camera
    palm-tree pine-tree flower fountain campfire lightbulb bench wall star heart flag information
"""
ICONS = tuple(_ICON_NAMES.split())
