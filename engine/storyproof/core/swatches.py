"""The colours and icons that are offered for a record. A file may name any other."""

COLORS = (
    *("#3f5bd0", "#62aee0", "#12a0b0", "#1a9c6b", "#9ccb72", "#7a8a1e", "#ecd9a0", "#e08a1e"),
    *("#d9534f", "#d6539a", "#b05fd6", "#9a8578", "#6b4f3a", "#888888", "#d9cfb8", "#f2f5f8"),
)
_ICON_NAMES = """
    home office-building store tent castle gate door-open bus ferry parking stairs ticket
    food silverware-fork-knife coffee glass-cocktail beer ice-cream pizza bed toilet shower hot-tub pool
    beach umbrella-beach sail-boat ski tennis dumbbell spa music ferris-wheel gamepad-variant medical-bag gift
    walk run account account-group human-child human-cane account-tie chef-hat broom lifebuoy dog camera
    palm-tree pine-tree flower fountain campfire lightbulb bench wall star heart flag information
"""
ICONS = tuple(_ICON_NAMES.split())
