# The habits of dbt Labs' style guide: snake_case, with a prefix or suffix that tells the type.
version: 1
name: dbt_labs
names:
  - "{flag}_{word+}"
  - "{word+}_{suffix}"
  - "{word+}"
  - "_{word+}_{suffix}"  # loaders start their own columns with an underscore
  - "_{word+}"
mixed_case: false
levels:
  flag:
    is:  {description: True or false, type: boolean}
    has: {description: True or false, type: boolean}
  suffix:
    at:   {description: A moment in time, type: timestamp}
    date: {description: A calendar date, type: date}
    id:   {description: Identifies an entity, type: [integer, string]}
conventions:
  key: true
  freshness: true
  layers:
    staging:      {applies_to: ["path:*/staging"], names: ["stg_{word+}__{word+}", "base_{word+}__{word+}"]}
    intermediate: {applies_to: ["path:*/intermediate"], names: ["int_{word+}", "int_{word+}__{word+}"]}
    marts:        {applies_to: ["path:*/marts"], names: ["{word+}"]}
