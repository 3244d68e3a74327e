"""usage: fits.py SCHEMA_FOLDER NAME FILE...

Validates each line of each file against NAME.schema.json. The published schemas allow further keys,
so that readers accept a newer rouse. Here a key that the schema does not describe is an error.
"""
import json
import sys

import jsonschema


def closed(schema):
    if schema.get("type") == "object":
        schema["additionalProperties"] = False
    return schema


folder, name, *paths = sys.argv[1:]
with open(f"{folder}/{name}.schema.json", encoding="utf-8") as file:
    schema = json.load(file, object_hook=closed)
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)
problems = []
for path in paths:
    with open(path, encoding="utf-8") as file:
        documents = [json.loads(line) for line in file]
    if not documents:
        problems.append(f"{path}: empty")
    problems += [f"{path}: {list(error.absolute_path)}: {error.message}"
                 for document in documents for error in validator.iter_errors(document)]
sys.exit("\n".join(problems) or 0)
