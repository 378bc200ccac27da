"""The engine's words to a farmer."""

REFUSALS = {
    "no_vehicle": "No vehicle that can do this is free.",
    "nothing_to_sow": "There is no bare soil there.",
    "nothing_ripe": "Nothing there is ripe.",
    "no_road": "The vehicle cannot get there.",
}
NOTICES = {
    "field_sown": "{name} is sown.",
    "field_ripe": "{name} is ripening.",
    "field_harvested": "{name} is harvested.",
    "crop_frozen": "The cold is killing {name}.",
    "crop_spoilt": "{name} is spoiling in the field.",
    "out_of_seed": "{name} has stopped: there is no money for seed.",
}
WORDS = {
    "temperature": "Temperature",
    "degrees": "{amount} °C",
    "sky": "{name}, {amount} °C.",
    "field_state": "{name}: {bare} bare, {growing} growing, {ripe} ripe.",
    "vehicle_sowing": "{name} is sowing {field}.",
    "vehicle_harvesting": "{name} is harvesting {field}.",
    "offer_sow": "Sow {field} with {crop}",
    "offer_harvest": "Harvest {field}",
    "offer_halt": "Stop {name}",
}
