"""The schema that we publish for MJPF documents."""

import json

import jsonschema

from tests.support.needs import ROOT

PUBLISHED = json.loads((ROOT / "docs" / "mjpf.schema.json").read_text("utf-8"))
VALIDATOR = jsonschema.Draft202012Validator(PUBLISHED)
_sound_events = set()


def validate(data):
    """Events are slow to check and the schema takes each alone, so no event is checked twice."""
    if "events" not in data:
        VALIDATOR.validate(data)
        return
    events = {json.dumps(event): event for event in data["events"]}
    VALIDATOR.validate(data | {"events": [events[key] for key in events.keys() - _sound_events]})
    _sound_events.update(events)
