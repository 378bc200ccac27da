"""The icon of each of a simulation's tables."""

SIMULATION_ICONS = {
    "needs": "food-apple-outline",
    "attributes": "gauge",
    "flags": "toggle-switch-outline",
    "places": "map-marker-outline",
    "jobs": "briefcase-outline",
    "courses": "school-outline",
    "homes": "home-outline",
    "items": "shopping-outline",
    "activities": "run",
    "people": "account-outline",
    "events": "weather-lightning",
    "remarks": "format-quote-close",
    "goals": "flag-outline",
    "failures": "skull-outline",
    "achievements": "trophy-outline",
}
