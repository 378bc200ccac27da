"""From the parsed form to a campaign. `campaign.lower` gives the order of the steps."""
