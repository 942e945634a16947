openapi: 3.0.3
info:
  title: Shortlist
  version: 0.1.0
  description: >-
    Scores customer segments with PMML models and selects the best. A role in brackets is needed for that route;
    an admin may use them all. Errors are RFC 9457 problem documents.
security:
  - token: []
paths:
  /api/sources:
    get:
      tags: [sources]
      summary: List the sources
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page of sources
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Source'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/sources/{name}:
    parameters: [$ref: '#/components/parameters/name']
    get:
      tags: [sources]
      summary: Show a source
      responses:
        '200':
          description: The source
          content:
            application/json: {schema: {$ref: '#/components/schemas/Source'}}
        default: {$ref: '#/components/responses/Problem'}
    put:
      tags: [sources]
      summary: Upload a CSV file, or define a source (admin)
      description: The query goes with a file only.
      parameters:
        - $ref: '#/components/parameters/key'
        - $ref: '#/components/parameters/entity'
        - $ref: '#/components/parameters/columns'
        - $ref: '#/components/parameters/separator'
        - $ref: '#/components/parameters/decimal'
        - $ref: '#/components/parameters/date_format'
        - $ref: '#/components/parameters/encoding'
        - $ref: '#/components/parameters/missing'
        - $ref: '#/components/parameters/header_row'
        - $ref: '#/components/parameters/sheet'
        - $ref: '#/components/parameters/if_match'
        - $ref: '#/components/parameters/if_none_match'
      requestBody:
        required: true
        content:
          text/csv: {schema: {type: string}}
          application/gzip: {schema: {type: string, format: binary}}
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {schema: {type: string, format: binary}}
          application/json: {schema: {$ref: '#/components/schemas/Source'}}
      responses:
        '200':
          description: Changed, or as it was
          content:
            application/json: {schema: {$ref: '#/components/schemas/Source'}}
        '201':
          description: Created
          content:
            application/json: {schema: {$ref: '#/components/schemas/Source'}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [sources]
      summary: Remove a source that is not in use (analyst)
      responses:
        '204':
          description: Removed
        default: {$ref: '#/components/responses/Problem'}
  /api/sources/{name}/sample:
    parameters: [$ref: '#/components/parameters/name']
    get:
      tags: [sources]
      summary: See a source's columns and, unless you are a modeler, its first rows
      responses:
        '200':
          description: The columns, and up to ten rows as text
          content:
            application/json: {schema: {$ref: '#/components/schemas/Sample'}}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/sources/{name}/count:
    parameters: [$ref: '#/components/parameters/name']
    post:
      tags: [sources]
      summary: Count the rows that pass a filter (analyst)
      requestBody:
        content:
          application/json: {schema: {type: object, properties: {where: {type: string}}}}
      responses:
        '200':
          description: The count
          content:
            application/json: {schema: {$ref: '#/components/schemas/Count'}}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/segments:
    get:
      tags: [segments]
      summary: List the segments
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page of segments
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Segment'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/segments/{name}:
    parameters: [$ref: '#/components/parameters/name']
    get:
      tags: [segments]
      summary: Show a segment
      responses:
        '200':
          description: The segment
          content:
            application/json: {schema: {$ref: '#/components/schemas/Segment'}}
        default: {$ref: '#/components/responses/Problem'}
    put:
      tags: [segments]
      summary: Define a segment (analyst; a modeler, of a file of their own)
      parameters: [$ref: '#/components/parameters/if_match', $ref: '#/components/parameters/if_none_match']
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Segment'}}
      responses:
        '200':
          description: Changed, or as it was
          content:
            application/json: {schema: {$ref: '#/components/schemas/Segment'}}
        '201':
          description: Created
          content:
            application/json: {schema: {$ref: '#/components/schemas/Segment'}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [segments]
      summary: Remove a segment that is not in use (analyst)
      responses:
        '204':
          description: Removed
        default: {$ref: '#/components/responses/Problem'}
  /api/segments/{name}/accept:
    parameters: [$ref: '#/components/parameters/name']
    post:
      tags: [campaigns]
      summary: Accept the present size of an excluded segment as its normal size (admin)
      responses:
        '200':
          description: The size that it is now compared with
          content:
            application/json: {schema: {$ref: '#/components/schemas/AcceptedSize'}}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/sources/{name}/accept:
    parameters: [$ref: '#/components/parameters/name']
    post:
      tags: [campaigns]
      summary: Accept the present size of a source of past contacts or consent as its normal size (admin)
      responses:
        '200':
          description: The size that it is now compared with
          content:
            application/json: {schema: {$ref: '#/components/schemas/AcceptedSize'}}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/models:
    get:
      tags: [models]
      summary: List the models
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page of models
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Model'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/models/{name}:
    parameters: [$ref: '#/components/parameters/name']
    get:
      tags: [models]
      summary: Show a model
      responses:
        '200':
          description: The model
          content:
            application/json: {schema: {$ref: '#/components/schemas/Model'}}
        default: {$ref: '#/components/responses/Problem'}
    put:
      tags: [models]
      summary: Add a version that is a formula over other models' scores (modeler)
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Formula'}}
      responses:
        '200':
          description: That version was there already
          content:
            application/json: {schema: {$ref: '#/components/schemas/Model'}}
        '201':
          description: The new version
          content:
            application/json: {schema: {$ref: '#/components/schemas/Model'}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [models]
      summary: Remove a model that is not in use (modeler)
      responses:
        '204':
          description: Removed
        default: {$ref: '#/components/responses/Problem'}
  /api/models/{name}/versions:
    parameters: [$ref: '#/components/parameters/name']
    post:
      tags: [models]
      summary: Add a version from a PMML, XGBoost or LightGBM file, plain or gzip (modeler)
      parameters:
        - $ref: '#/components/parameters/class'
        - $ref: '#/components/parameters/output'
        - $ref: '#/components/parameters/ascending'
      requestBody:
        required: true
        content:
          application/octet-stream: {schema: {type: string, format: binary}}
      responses:
        '200':
          description: These bytes were stored already
          content:
            application/json: {schema: {$ref: '#/components/schemas/Model'}}
        '201':
          description: A new version
          content:
            application/json: {schema: {$ref: '#/components/schemas/Model'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/models/{name}/pmml:
    parameters: [$ref: '#/components/parameters/name']
    get:
      tags: [models]
      summary: Download the PMML file
      responses:
        '200':
          description: The PMML that was uploaded, or that an XGBoost or LightGBM file was converted to
          content:
            application/xml: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/models/{name}/file:
    parameters: [$ref: '#/components/parameters/name']
    get:
      tags: [models]
      summary: Download the file as it was uploaded
      responses:
        '200':
          description: The bytes whose SHA-256 the version has
          content:
            application/octet-stream: {schema: {type: string, format: binary}}
        default: {$ref: '#/components/responses/Problem'}
  /api/models/{name}/aliases/{alias}:
    parameters: [$ref: '#/components/parameters/name', $ref: '#/components/parameters/alias']
    put:
      tags: [models]
      summary: Point an alias at a version (modeler)
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Alias'}}
      responses:
        '200':
          description: That version
          content:
            application/json: {schema: {$ref: '#/components/schemas/Model'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/models/{name}/score:
    parameters: [$ref: '#/components/parameters/name']
    post:
      tags: [models]
      summary: Score up to 10,000 records
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Records'}}
      responses:
        '200':
          description: A score or an error for each record, in order
          content:
            application/json: {schema: {$ref: '#/components/schemas/Results'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/runs:
    get:
      tags: [runs]
      summary: List the runs, newest first
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page of runs
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Run'}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      tags: [runs]
      summary: Start a run
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/RunRequest'}}
      responses:
        '202':
          description: Accepted; poll the Location, or each run if there are several
          content:
            application/json: {schema: {oneOf: [$ref: '#/components/schemas/Run', $ref: '#/components/schemas/Runs']}}
        default: {$ref: '#/components/responses/Problem'}
  /api/runs/{id}:
    parameters: [$ref: '#/components/parameters/id']
    get:
      tags: [runs]
      summary: Show a run
      responses:
        '200':
          description: The run
          content:
            application/json: {schema: {$ref: '#/components/schemas/Run'}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [runs]
      summary: Remove a run that is not in use (analyst)
      responses:
        '204':
          description: Removed
        default: {$ref: '#/components/responses/Problem'}
  /api/runs/{id}/cancel:
    parameters: [$ref: '#/components/parameters/id']
    post:
      tags: [runs]
      summary: Cancel a queued or running run
      responses:
        '202':
          description: Accepted; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Run'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/runs/{id}/resume:
    parameters: [$ref: '#/components/parameters/id']
    post:
      tags: [runs]
      summary: Queue a failed, cancelled or interrupted run again
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/RunChecks'}}
      responses:
        '202':
          description: Accepted; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Run'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/runs/{id}/scores:
    parameters: [$ref: '#/components/parameters/id']
    get:
      tags: [runs]
      summary: Page through the scores, best first, or take them all as CSV (analyst; a modeler, in a file of their own)
      parameters:
        - $ref: '#/components/parameters/top'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: The scores
          content:
            application/json: {schema: {$ref: '#/components/schemas/ScorePage'}}
            text/csv: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/runs/{id}/scores/{key}:
    parameters: [$ref: '#/components/parameters/id', $ref: '#/components/parameters/customer']
    get:
      tags: [runs]
      summary: Look up one customer (analyst; a modeler, in a file of their own)
      responses:
        '200':
          description: The score, rank and percentile
          content:
            application/json: {schema: {$ref: '#/components/schemas/Score'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/runs/{id}/exports:
    parameters: [$ref: '#/components/parameters/id']
    post:
      tags: [runs]
      summary: Write a run's scores to a database table (admin)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [out_table]
              properties:
                out_table: {type: string, description: 'A database source and a table, such as crm:offer'}
                replace_table: {type: boolean, description: Replace the table even if Shortlist did not create it}
                top: {type: string, description: 'Only the best: a percentage or a count'}
      responses:
        '200':
          description: What was written
          content:
            application/json:
              schema:
                type: object
                properties:
                  out_table: {type: string}
                  count: {type: integer}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/runs/{id}/distribution:
    parameters: [$ref: '#/components/parameters/id']
    get:
      tags: [runs]
      summary: Show how the scores are spread
      responses:
        '200':
          description: The distribution
          content:
            application/json: {schema: {$ref: '#/components/schemas/Distribution'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/runs/{id}/rejects:
    parameters: [$ref: '#/components/parameters/id']
    get:
      tags: [runs]
      summary: Page through the rejects, or take them all as CSV (analyst; a modeler, in a file of their own)
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: The rejects
          content:
            application/json: {schema: {$ref: '#/components/schemas/RejectPage'}}
            text/csv: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/campaigns:
    get:
      tags: [campaigns]
      summary: List the campaigns
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page of campaigns
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Campaign'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/campaigns/{name}:
    parameters: [$ref: '#/components/parameters/name']
    get:
      tags: [campaigns]
      summary: Show a campaign
      responses:
        '200':
          description: The campaign
          content:
            application/json: {schema: {$ref: '#/components/schemas/Campaign'}}
        default: {$ref: '#/components/responses/Problem'}
    put:
      tags: [campaigns]
      summary: Define a campaign (analyst)
      parameters: [$ref: '#/components/parameters/if_match', $ref: '#/components/parameters/if_none_match']
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Campaign'}}
      responses:
        '200':
          description: Changed, or as it was
          content:
            application/json: {schema: {$ref: '#/components/schemas/Campaign'}}
        '201':
          description: Created
          content:
            application/json: {schema: {$ref: '#/components/schemas/Campaign'}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [campaigns]
      summary: Remove a campaign; its releases stay (analyst)
      responses:
        '204':
          description: Removed
        default: {$ref: '#/components/responses/Problem'}
  /api/campaigns/{name}/preview:
    parameters: [$ref: '#/components/parameters/name']
    post:
      tags: [campaigns]
      summary: See what each rule removes, and contact nobody
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/PreviewRequest'}}
      responses:
        '200':
          description: The waterfall
          content:
            application/json: {schema: {$ref: '#/components/schemas/Selection'}}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/campaigns/{name}/releases:
    parameters: [$ref: '#/components/parameters/name']
    post:
      tags: [campaigns]
      summary: Freeze the audience for a send date (analyst)
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/ReleaseRequest'}}
      responses:
        '200':
          description: It was released before
          content:
            application/json: {schema: {$ref: '#/components/schemas/Selection'}}
        '201':
          description: Released
          content:
            application/json: {schema: {$ref: '#/components/schemas/Selection'}}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/jobs/{job}:
    parameters: [$ref: '#/components/parameters/job']
    get:
      tags: [campaigns]
      summary: Poll a long sample, count, preview, release or measurement
      responses:
        '200':
          description: The status, with the result once it has succeeded
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/releases:
    get:
      tags: [releases]
      summary: List the releases, newest first
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page of releases
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Selection'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/releases/{id}:
    parameters: [$ref: '#/components/parameters/id']
    get:
      tags: [releases]
      summary: Show a release
      responses:
        '200':
          description: The release
          content:
            application/json: {schema: {$ref: '#/components/schemas/Selection'}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [releases]
      summary: Remove a cancelled release (analyst)
      responses:
        '204':
          description: Removed
        default: {$ref: '#/components/responses/Problem'}
  /api/releases/{id}/cancel:
    parameters: [$ref: '#/components/parameters/id']
    post:
      tags: [releases]
      summary: Mark a release as unsent, so that it counts against no contact cap (analyst)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                confirm: {type: boolean, description: Needed once it has been exported}
      responses:
        '200':
          description: The release
          content:
            application/json: {schema: {$ref: '#/components/schemas/Selection'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/releases/{id}/review:
    parameters: [$ref: '#/components/parameters/id']
    get:
      tags: [releases]
      summary: See the rules, a sample and what has changed since the last release (analyst)
      responses:
        '200':
          description: The release, with its settings, sample and changes
          content:
            application/json: {schema: {$ref: '#/components/schemas/Selection'}}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/releases/{id}/approve:
    parameters: [$ref: '#/components/parameters/id']
    post:
      tags: [releases]
      summary: Approve a pending release that someone else made (analyst)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                checksum: {type: string, description: Approve only the list with this checksum}
                confirm: {type: boolean, description: 'The release that this one revises was exported but never sent'}
      responses:
        '200':
          description: The release
          content:
            application/json: {schema: {$ref: '#/components/schemas/Selection'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/releases/{id}/reject:
    parameters: [$ref: '#/components/parameters/id']
    post:
      tags: [releases]
      summary: Turn down a pending release (analyst)
      requestBody:
        content:
          application/json: {schema: {type: object, required: [reason], properties: {reason: {type: string}}}}
      responses:
        '200':
          description: The release
          content:
            application/json: {schema: {$ref: '#/components/schemas/Selection'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/releases/{id}/exports:
    parameters: [$ref: '#/components/parameters/id']
    post:
      tags: [releases]
      summary: Export a release's list to a database table (admin)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [out_table]
              properties:
                out_table: {type: string, description: 'A database source and a table, such as crm:offer'}
                replace_table: {type: boolean, description: Replace the table even if Shortlist did not create it}
                allow: {type: array, items: {type: string}, description: The rules or sources to use though they look broken}
      responses:
        '200':
          description: What was written
          content:
            application/json:
              schema:
                type: object
                properties:
                  out_table: {type: string}
                  export: {type: object, additionalProperties: true, description: The receipt with its count and checksum}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/contacts:
    get:
      tags: [releases]
      summary: Download the contact history of a period (analyst)
      parameters:
        - {name: from, in: query, required: true, schema: {type: string, format: date}, description: The first send date}
        - {name: to, in: query, required: true, schema: {type: string, format: date}, description: The last send date}
        - {name: format, in: query, schema: {type: string, enum: [csv, xlsx, parquet]}}
      responses:
        '200':
          description: A row for each contact and control, with the headers Shortlist-Count, Shortlist-Checksum, and a Shortlist-Warning for each warning
          content:
            text/csv: {schema: {type: string}}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {schema: {type: string, format: binary}}
            application/vnd.apache.parquet: {schema: {type: string, format: binary}}
        default: {$ref: '#/components/responses/Problem'}
  /api/contacts/exports:
    post:
      tags: [releases]
      summary: Write the contact history of a period to a database table (admin)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [from, to, out_table]
              properties:
                from: {type: string, format: date, description: The first send date}
                to: {type: string, format: date, description: The last send date}
                out_table: {type: string, description: 'A database source and a table, such as crm:contacts'}
                replace_table: {type: boolean, description: Replace the table even if Shortlist did not create it}
      responses:
        '200':
          description: What was written
          content:
            application/json:
              schema:
                type: object
                properties:
                  out_table: {type: string}
                  from: {type: string, format: date}
                  to: {type: string, format: date}
                  count: {type: integer, format: int64}
                  releases: {type: array, items: {type: integer, format: int64}}
                  guarded_cells: {type: integer, format: int64}
                  warnings: {type: array, items: {type: string}}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/releases/{id}/undelivered:
    parameters: [$ref: '#/components/parameters/id']
    post:
      tags: [releases]
      summary: Take back the contacts whose messages bounced (analyst)
      parameters:
        - {name: separator, in: query, schema: {type: string}}
        - {name: confirm, in: query, schema: {type: boolean}, description: The file is right though it looks like a mistake}
        - {name: encoding, in: query, schema: {type: string}}
      requestBody:
        content:
          text/csv: {schema: {type: string}}
          application/gzip: {schema: {type: string, format: binary}}
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {schema: {type: string, format: binary}}
      responses:
        '200':
          description: What became of each key
          content:
            application/json: {schema: {$ref: '#/components/schemas/Undelivered'}}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/segments/{name}/holdout:
    parameters: [$ref: '#/components/parameters/name']
    get:
      tags: [segments]
      summary: Download the keys of the segment's held-out customers (analyst)
      parameters:
        - $ref: '#/components/parameters/allow'
        - {name: format, in: query, schema: {type: string, enum: [csv, xlsx, parquet]}}
      responses:
        '200':
          description: The keys, with the headers Shortlist-Count and Shortlist-Checksum
          content:
            text/csv: {schema: {type: string}}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {schema: {type: string, format: binary}}
            application/vnd.apache.parquet: {schema: {type: string, format: binary}}
        default: {$ref: '#/components/responses/Problem'}
  /api/segments/{name}/dataset:
    parameters: [$ref: '#/components/parameters/name']
    get:
      tags: [segments]
      summary: Download a training set (analyst)
      parameters:
        - {name: as_of, in: query, required: true, schema: {type: array, items: {type: string}}, description: 'The days that current_date is to mean, such as 2026-04-01'}
        - {name: outcomes, in: query, required: true, schema: {type: string}}
        - {name: days, in: query, schema: {type: integer, default: 30}}
        - {name: response, in: query, schema: {type: string}}
        - {name: date_column, in: query, schema: {type: string}}
        - {name: format, in: query, schema: {type: string, enum: [csv, xlsx, parquet]}}
      responses:
        '200':
          description: The rows, with the headers Shortlist-Count, Shortlist-Positives, Shortlist-Checksum, and a Shortlist-Warning for each warning
          content:
            text/csv: {schema: {type: string}}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {schema: {type: string, format: binary}}
            application/vnd.apache.parquet: {schema: {type: string, format: binary}}
        default: {$ref: '#/components/responses/Problem'}
  /api/schedules:
    get:
      tags: [campaigns]
      summary: List the schedules
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page of schedules
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/ScheduleStatus'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/schedules/{name}:
    parameters: [$ref: '#/components/parameters/name']
    get:
      tags: [campaigns]
      summary: See when a campaign goes out next, and how its last times went
      responses:
        '200':
          description: The schedule
          content:
            application/json: {schema: {$ref: '#/components/schemas/ScheduleStatus'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/schedules/{name}/retry:
    parameters: [$ref: '#/components/parameters/name']
    post:
      tags: [campaigns]
      summary: Retry a send date that failed or was missed, from the step that failed (admin)
      requestBody:
        required: true
        content:
          application/json: {schema: {type: object, required: [date], properties: {date: {type: string, format: date}}}}
      responses:
        '202':
          description: The schedule, with that date under way again
          content:
            application/json: {schema: {$ref: '#/components/schemas/ScheduleStatus'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/releases/{id}/customers/{key}:
    parameters: [$ref: '#/components/parameters/id', $ref: '#/components/parameters/customer']
    get:
      tags: [releases]
      summary: Explain why a customer got the offer, or did not (analyst)
      responses:
        '200':
          description: The reason
          content:
            application/json: {schema: {$ref: '#/components/schemas/Explanation'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/releases/{id}/audience:
    parameters: [$ref: '#/components/parameters/id']
    get:
      tags: [releases]
      summary: Download the list, without those who have opted out since (analyst)
      parameters:
        - $ref: '#/components/parameters/allow'
        - {name: format, in: query, schema: {type: string, enum: [csv, xlsx, parquet]}}
      responses:
        '200':
          description: The list, with the headers Shortlist-Count, Shortlist-Withheld, Shortlist-Seeds, Shortlist-Guarded-Cells and Shortlist-Checksum
          content:
            text/csv: {schema: {type: string}}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {schema: {type: string, format: binary}}
            application/zip: {schema: {type: string, format: binary, description: 'With file_per or a layout for an offer, the files and their manifest'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/runs/{id}/evaluations:
    parameters: [$ref: '#/components/parameters/id']
    get:
      tags: [measurement]
      summary: List the evaluations of a run, newest first
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page of evaluations, without percentiles and curves
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Evaluation'}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      tags: [measurement]
      summary: Compare a run with known outcomes
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/EvaluationRequest'}}
      responses:
        '201':
          description: Stored at the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Evaluation'}}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/evaluations:
    get:
      tags: [measurement]
      summary: List the evaluations, newest first
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page of evaluations, without percentiles and curves
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Evaluation'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/evaluations/{id}:
    parameters: [$ref: '#/components/parameters/id']
    get:
      tags: [measurement]
      summary: Show a stored evaluation
      responses:
        '200':
          description: The evaluation
          content:
            application/json: {schema: {$ref: '#/components/schemas/Evaluation'}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [measurement]
      summary: Remove the evaluation (analyst)
      responses:
        '204':
          description: Removed
        default: {$ref: '#/components/responses/Problem'}
  /api/releases/{id}/reports:
    parameters: [$ref: '#/components/parameters/id']
    get:
      tags: [measurement]
      summary: List the reports of a release, newest first
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page of reports
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Report'}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      tags: [measurement]
      summary: Compare a release with outcomes, each cell against the control (analyst)
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/ReportRequest'}}
      responses:
        '201':
          description: Stored at the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Report'}}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/reports:
    get:
      tags: [measurement]
      summary: List the reports, newest first
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page of reports
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Report'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/reports/{id}:
    parameters: [$ref: '#/components/parameters/id']
    get:
      tags: [measurement]
      summary: Show a stored report
      responses:
        '200':
          description: The report
          content:
            application/json: {schema: {$ref: '#/components/schemas/Report'}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [measurement]
      summary: Remove the report (analyst)
      responses:
        '204':
          description: Removed
        default: {$ref: '#/components/responses/Problem'}
  /api/holdout_reports:
    get:
      tags: [measurement]
      summary: List the holdout reports, newest first
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page of reports
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/HoldoutReport'}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      tags: [measurement]
      summary: Compare a segment's held-out customers with the rest over a period (analyst)
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/HoldoutRequest'}}
      responses:
        '201':
          description: Stored at the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/HoldoutReport'}}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/holdout_reports/{id}:
    parameters: [$ref: '#/components/parameters/id']
    get:
      tags: [measurement]
      summary: Show a stored holdout report
      responses:
        '200':
          description: The report
          content:
            application/json: {schema: {$ref: '#/components/schemas/HoldoutReport'}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [measurement]
      summary: Remove the holdout report (analyst)
      responses:
        '204':
          description: Removed
        default: {$ref: '#/components/responses/Problem'}
  /api/customers/{key}:
    parameters: [$ref: '#/components/parameters/customer']
    get:
      tags: [customers]
      summary: All that is held under one key (analyst)
      parameters:
        - {name: entity, in: query, schema: {type: string}, description: 'Default: customer, or the only entity'}
      responses:
        '200':
          description: The record
          content:
            application/json: {schema: {$ref: '#/components/schemas/CustomerRecord'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/runs/{id}/why/{key}:
    parameters: [$ref: '#/components/parameters/id', $ref: '#/components/parameters/customer']
    get:
      tags: [customers]
      summary: Each input's contribution to a customer's score
      responses:
        '200':
          description: The reasons
          content:
            application/json: {schema: {$ref: '#/components/schemas/Why'}}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/runs/{id}/profile:
    parameters: [$ref: '#/components/parameters/id']
    get:
      tags: [runs]
      summary: How the top differs from the rest
      parameters:
        - {name: top, in: query, schema: {type: string}, description: 'Default: 10%'}
      responses:
        '200':
          description: The profile
          content:
            application/json: {schema: {$ref: '#/components/schemas/AudienceProfile'}}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/releases/{id}/profile:
    parameters: [$ref: '#/components/parameters/id']
    get:
      tags: [releases]
      summary: How the audience differs from the rest of its run (analyst)
      responses:
        '200':
          description: The profile
          content:
            application/json: {schema: {$ref: '#/components/schemas/AudienceProfile'}}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/erasures:
    get:
      tags: [customers]
      summary: List the erasures, newest first (admin)
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page of receipts
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Erasure'}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      tags: [customers]
      summary: Erase customers for good (admin)
      parameters:
        - {name: confirm, in: query, schema: {type: boolean}, description: 'With a file only'}
        - {name: entity, in: query, schema: {type: string}, description: 'With a file only'}
      requestBody:
        content:
          application/json: {schema: {type: object, required: [keys], properties: {keys: {$ref: '#/components/schemas/Texts'}, entity: {type: string}, confirm: {type: boolean}}}}
          text/csv: {schema: {type: string}}
          application/gzip: {schema: {type: string, format: binary}}
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {schema: {type: string, format: binary}}
      responses:
        '201':
          description: The receipt
          content:
            application/json: {schema: {$ref: '#/components/schemas/Erasure'}}
        '202':
          description: Still working; poll the Location
          content:
            application/json: {schema: {$ref: '#/components/schemas/Job'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/erasures/{id}:
    parameters: [$ref: '#/components/parameters/id']
    get:
      tags: [customers]
      summary: Show the receipt of an erasure (admin)
      responses:
        '200':
          description: The receipt
          content:
            application/json: {schema: {$ref: '#/components/schemas/Erasure'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/settings:
    get:
      tags: [campaigns]
      summary: Show what holds for every campaign
      responses:
        '200':
          description: The settings
          content:
            application/json: {schema: {$ref: '#/components/schemas/Settings'}}
        default: {$ref: '#/components/responses/Problem'}
    put:
      tags: [campaigns]
      summary: Set the exclusions, holdout, cap and past contacts of every campaign (admin)
      parameters: [$ref: '#/components/parameters/if_match', $ref: '#/components/parameters/if_none_match']
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Settings'}}
      responses:
        '200':
          description: The settings
          content:
            application/json: {schema: {$ref: '#/components/schemas/Settings'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/tokens:
    get:
      tags: [operations]
      summary: List the tokens (admin)
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page of tokens
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Token'}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      tags: [operations]
      summary: Make a token (admin)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name, role]
              properties:
                name: {type: string}
                role: {type: string, enum: [admin, analyst, modeler, viewer]}
                expires: {type: string, description: 'How long the token works, such as 90d. Default: until it is revoked'}
      responses:
        '201':
          description: The token, with the secret that is shown only this once
          content:
            application/json: {schema: {$ref: '#/components/schemas/Token'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/tokens/{name}:
    parameters: [$ref: '#/components/parameters/name']
    get:
      tags: [operations]
      summary: Show a token (admin)
      responses:
        '200':
          description: The token
          content:
            application/json: {schema: {$ref: '#/components/schemas/Token'}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [operations]
      summary: Revoke a token, and end its sessions (admin)
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/sessions:
    get:
      tags: [operations]
      summary: List the sessions (admin)
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page of sessions
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Session'}}}
        default: {$ref: '#/components/responses/Problem'}
  /api/sessions/{id}:
    parameters: [$ref: '#/components/parameters/id']
    get:
      tags: [operations]
      summary: Show a session (admin)
      responses:
        '200':
          description: The session
          content:
            application/json: {schema: {$ref: '#/components/schemas/Session'}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      tags: [operations]
      summary: End a session of the console (admin)
      responses:
        '204': {description: Done}
        default: {$ref: '#/components/responses/Problem'}
  /api/audit:
    get:
      tags: [operations]
      summary: Search the audit log, newest first (admin)
      parameters:
        - {name: person, in: query, schema: {type: string}, description: "A token's name, or a person's name or id"}
        - {name: action, in: query, schema: {type: string}}
        - {name: object, in: query, schema: {type: string}, description: 'One thing, such as release 3, or a kind, such as release'}
        - {name: from, in: query, schema: {type: string, format: date}}
        - {name: to, in: query, schema: {type: string, format: date}}
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: A page of entries, or all that match as CSV
          content:
            text/csv: {schema: {type: string}}
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/AuditEntry'}}}
        default: {$ref: '#/components/responses/Problem'}
  /health:
    get:
      tags: [operations]
      summary: Check the catalog and Spark
      security: []
      responses:
        '200':
          description: Up
          content:
            application/json: {schema: {$ref: '#/components/schemas/Health'}}
        '503':
          description: Down
          content:
            application/json: {schema: {$ref: '#/components/schemas/Health'}}
        default: {$ref: '#/components/responses/Problem'}
  /metrics:
    get:
      tags: [operations]
      summary: Scrape Prometheus metrics
      responses:
        '200':
          description: The metrics
          content:
            text/plain: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /openapi.yaml:
    get:
      tags: [operations]
      summary: Download this description
      security: []
      responses:
        '200':
          description: This file
          content:
            application/yaml: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  responses:
    Problem:
      description: What is wrong, with every mistake in `errors`
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
  parameters:
    name: {name: name, in: path, required: true, schema: {type: string}, description: 'To read a model, also `bakery@3` or `bakery@champion`'}
    alias: {name: alias, in: path, required: true, schema: {type: string}, example: champion}
    id: {name: id, in: path, required: true, schema: {type: integer}}
    customer: {name: key, in: path, required: true, schema: {type: string}}
    job: {name: job, in: path, required: true, schema: {type: string}}
    allow: {name: allow, in: query, schema: {type: array, items: {type: string}}, description: Exclusions that may look broken}
    if_match: {name: If-Match, in: header, schema: {type: string}, description: The ETag that you read}
    if_none_match: {name: If-None-Match, in: header, schema: {type: string, enum: ['*']}, description: To add and never replace}
    offset: {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 10000, default: 100}}
    top: {name: top, in: query, schema: {type: string}, description: 'A percentage or a count: `30%` or `5000`'}
    class: {name: class, in: query, schema: {type: string}, description: Rank by this class's probability}
    output: {name: output, in: query, schema: {type: string}, description: Rank by this output}
    ascending: {name: ascending, in: query, schema: {type: boolean}, description: The lowest score is the best}
    key: {name: key, in: query, schema: {type: string}, description: The column that identifies a customer}
    entity: {name: entity, in: query, schema: {type: string, default: customer}}
    columns: {name: columns, in: query, schema: {type: array, items: {type: string}}, description: The only columns that may be used}
    separator: {name: separator, in: query, schema: {type: string}}
    decimal: {name: decimal, in: query, schema: {type: string, enum: ['.', ',']}}
    date_format: {name: date_format, in: query, schema: {type: string}, description: Such as d/M/yyyy}
    encoding: {name: encoding, in: query, schema: {type: string, default: UTF-8}}
    missing: {name: missing, in: query, schema: {type: array, items: {type: string}}}
    header_row: {name: header_row, in: query, schema: {type: integer}}
    sheet: {name: sheet, in: query, schema: {type: string}}
  schemas:
    Texts: {type: array, items: {type: string}}
    TextsByName: {type: object, additionalProperties: {type: string}}
    Version:
      type: string
      description: Also the ETag. Sent back in If-Match, or else in the document, it gives 412 if the definition has changed since.
    Problem:
      type: object
      required: [type, title, status, detail, errors]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        errors: {$ref: '#/components/schemas/Texts'}
        fields:
          description: Those of the errors that are about one key of the request
          type: array
          items:
            type: object
            required: [pointer, detail]
            properties:
              pointer: {type: string, example: /exclude/0/where}
              detail: {type: string}
    Health:
      type: object
      required: [status]
      properties:
        status: {type: string, enum: [up, down]}
    Source:
      type: object
      description: Only an admin is shown location, table, query, password_env, properties_env and changes. A JDBC URL is shown only as far as its database.
      example: {location: /data/customers, key: customer_id}
      properties:
        name: {type: string}
        defined_by: {type: string}
        version: {$ref: '#/components/schemas/Version'}
        location: {type: string, description: 'A path, a URL of files, or a JDBC URL'}
        upload: {type: string, readOnly: true}
        unscored: {type: boolean, readOnly: true, description: The file was uploaded as one that is not for scoring}
        table: {type: string}
        query: {type: string}
        key: {type: string}
        entity: {type: string}
        columns: {$ref: '#/components/schemas/Texts'}
        password_env: {type: string}
        properties_env: {type: object, additionalProperties: {type: string}, description: 'By driver property, the environment variable that holds it'}
        connections: {type: integer}
        changes: {$ref: '#/components/schemas/TextsByName'}
        separator: {type: string}
        encoding: {type: string}
        header_row: {type: integer}
        sheet: {type: string}
        decimal: {type: string}
        date_format: {type: string}
        missing: {$ref: '#/components/schemas/Texts'}
        types: {$ref: '#/components/schemas/TextsByName'}
    Segment:
      type: object
      required: [source]
      example: {source: customers, where: "gender = 'F' and age between 30 and 40", keep: [email]}
      properties:
        name: {type: string}
        defined_by: {type: string}
        version: {$ref: '#/components/schemas/Version'}
        source: {type: string}
        where: {type: string}
        keep: {$ref: '#/components/schemas/Texts'}
        map: {$ref: '#/components/schemas/TextsByName'}
    Model:
      type: object
      required: [name, version, sha256, verified, classes, outputs, inputs]
      properties:
        note: {type: string, description: 'At an upload, which version the plain name now means. When an alias moves, which segments could not be checked.'}
        name: {type: string}
        version: {type: integer}
        sha256: {type: string}
        added_at: {type: string, format: date-time}
        created: {type: boolean}
        class: {type: string, nullable: true}
        output: {type: string, nullable: true}
        ascending: {type: boolean}
        ranks_by: {type: string, nullable: true, description: Null until a class or an output is named}
        engine: {$ref: '#/components/schemas/Engine'}
        engine_reason: {type: string}
        verified: {type: boolean, description: Whether the file carries test rows; if so they passed}
        classes: {$ref: '#/components/schemas/Texts'}
        outputs: {$ref: '#/components/schemas/Texts'}
        can_keep: {$ref: '#/components/schemas/Texts'}
        formula: {type: string}
        parts: {$ref: '#/components/schemas/Texts'}
        columns: {$ref: '#/components/schemas/Texts'}
        conversion:
          type: object
          description: For an XGBoost or LightGBM file
          properties:
            library: {type: string}
            notes: {$ref: '#/components/schemas/Texts'}
        inputs:
          type: array
          items:
            type: object
            required: [name, type]
            properties:
              name: {type: string}
              type: {type: string, enum: [text, integer, float, double, boolean, date, date_time, time]}
              valid_values: {$ref: '#/components/schemas/Texts'}
              valid_range: {type: string}
        aliases: {type: object, additionalProperties: {type: integer}}
        versions:
          type: array
          items:
            type: object
            properties:
              version: {type: integer}
              sha256: {type: string}
              added_at: {type: string, format: date-time}
              engine: {$ref: '#/components/schemas/Engine'}
              ranks_by: {type: string, nullable: true}
              ascending: {type: boolean}
    Engine: {type: string, enum: [compiled, reference]}
    Formula:
      type: object
      required: [formula]
      example: {formula: treated - untreated}
      properties:
        formula: {type: string}
        ascending: {type: boolean}
    Alias:
      type: object
      required: [version]
      properties:
        version: {type: integer, example: 3}
        confirm: {type: boolean, description: Move the alias even if the version cannot score the segments that use it}
    Records:
      type: object
      required: [records]
      example: {records: [{bakery_spend: 12.5, total_spend: 80}]}
      properties:
        records: {type: array, maxItems: 10000, items: {type: object, additionalProperties: true}, description: Each names every input; null is missing}
        class: {type: string}
        output: {type: string}
        reasons_against: {type: integer, description: 'A run of this model, against whose sample to explain each of up to 100 scores'}
        keep: {$ref: '#/components/schemas/Texts'}
    Results:
      type: object
      required: [model, model_version, engine, ranks_by, results]
      properties:
        model: {type: string}
        model_version: {type: integer}
        engine: {$ref: '#/components/schemas/Engine'}
        ranks_by: {type: string}
        results:
          type: array
          items:
            type: object
            properties:
              score: {type: number}
              baseline: {type: number}
              contributions: {$ref: '#/components/schemas/Contributions'}
              method: {type: string}
              sample: {type: integer}
              kept: {type: object, additionalProperties: true}
              error: {type: string}
              field: {type: string}
    RunChecks:
      type: object
      properties:
        max_rejects: {type: string, example: 1%}
        allow_shrink: {type: boolean, default: false}
    RunRequest:
      type: object
      required: [segment, model]
      example: {segment: women-30-40, model: bakery}
      properties:
        segment: {type: string}
        model: {oneOf: [{type: string}, {$ref: '#/components/schemas/Texts'}], description: Several share one pass over the source}
        as_of: {type: string, format: date, description: What current_date means; the run is then a trial}
        class: {type: string}
        output: {type: string}
        ascending: {type: boolean}
        engine: {$ref: '#/components/schemas/Engine'}
        full: {type: boolean}
        max_rejects: {type: string}
        allow_shrink: {type: boolean}
    Run:
      type: object
      required: [run, status, model, model_version, trial, mode, as_of]
      properties:
        run: {type: integer}
        status: {type: string, enum: [queued, running, succeeded, failed, cancelled, interrupted]}
        segment: {type: string, nullable: true}
        source: {type: string}
        model: {type: string, nullable: true, description: 'Null for a run that only read its segment, for a campaign with no model'}
        model_version: {type: integer, nullable: true}
        model_sha256: {type: string}
        author: {type: string, description: The token that queued it}
        trial: {type: boolean}
        mode: {type: string, enum: [full, incremental]}
        full_reason: {type: string}
        base_run: {type: integer}
        snapshots: {type: object, additionalProperties: {type: string}, description: 'By source, the version of a Delta table or the snapshot id of an Iceberg table'}
        ascending: {type: boolean}
        as_of: {type: string, format: date-time}
        as_of_date: {type: string, format: date}
        finished_at: {type: string, format: date-time}
        progress:
          type: object
          properties:
            stage: {type: string, enum: [scoring, checking, ranking]}
            rows: {type: integer}
            fraction: {type: number}
            rows_per_second: {type: integer}
        engine: {$ref: '#/components/schemas/Engine'}
        engine_reason: {type: string}
        ranks_by: {type: string}
        seconds: {type: number}
        rows:
          type: object
          properties:
            read: {type: integer}
            scored: {type: integer}
            rejected: {type: integer}
            erased: {type: integer, description: Rows of customers who had been erased}
            entered: {type: integer}
            left: {type: integer}
            rescored: {type: integer}
            fetched: {type: integer}
        rejects: {$ref: '#/components/schemas/RejectReasons'}
        warnings: {$ref: '#/components/schemas/Texts'}
        error: {type: string}
        drift: {$ref: '#/components/schemas/Drift'}
        slowest_pieces:
          type: array
          items:
            type: object
            properties:
              piece: {type: string}
              rows: {type: integer}
              seconds: {type: number}
              attempts: {type: integer}
    Runs:
      type: object
      required: [runs]
      properties:
        runs: {type: array, items: {$ref: '#/components/schemas/Run'}}
    RejectReasons:
      type: array
      items:
        type: object
        required: [field, reason, count, examples]
        properties:
          field: {type: string}
          reason: {type: string}
          count: {type: integer}
          examples: {type: array, items: {$ref: '#/components/schemas/Reject'}}
    Reject:
      type: object
      properties:
        key: {type: string, nullable: true}
        field: {type: string}
        reason: {type: string}
        value: {type: string, nullable: true}
    RejectPage:
      type: object
      required: [run, total, offset, limit, next_offset, reasons, rejects]
      properties:
        run: {type: integer}
        total: {type: integer}
        offset: {type: integer}
        limit: {type: integer}
        next_offset: {type: integer, nullable: true}
        reasons: {$ref: '#/components/schemas/RejectReasons'}
        rejects: {type: array, items: {$ref: '#/components/schemas/Reject'}}
    Score:
      type: object
      required: [key, score, rank, percentile]
      properties:
        run: {type: integer}
        key: {type: string}
        score: {type: number}
        rank: {type: integer}
        percentile: {type: number, description: '100 x rank / scored, so small is best'}
        kept: {type: object, additionalProperties: true}
    ScorePage:
      type: object
      required: [run, total, offset, limit, next_offset, scores]
      properties:
        run: {type: integer}
        total: {type: integer}
        offset: {type: integer}
        limit: {type: integer}
        next_offset: {type: integer, nullable: true}
        scores: {type: array, items: {$ref: '#/components/schemas/Score'}}
    Distribution:
      type: object
      required: [count, min, max, mean, histogram, deciles, percentiles]
      properties:
        count: {type: integer}
        min: {type: number}
        max: {type: number}
        mean: {type: number}
        histogram:
          type: array
          items:
            type: object
            properties: {from: {type: number}, to: {type: number}, count: {type: integer}}
        deciles:
          type: array
          items:
            type: object
            properties: {decile: {type: integer}, count: {type: integer}, best: {type: number}, worst: {type: number}, mean: {type: number}}
        percentiles:
          type: array
          items:
            type: object
            properties: {percentile: {type: integer}, rank: {type: integer}, score: {type: number}}
    Contributions:
      type: array
      description: The largest first. With the baseline they add up to the score.
      items:
        type: object
        required: [input, contribution]
        properties:
          input: {type: string}
          value: {nullable: true}
          contribution: {type: number}
          standard_error: {type: number, description: Only where the method is sampled}
    Why:
      type: object
      required: [run, key, score, baseline, contributions]
      properties:
        run: {type: integer}
        key: {type: string}
        model: {type: string}
        rank: {type: integer}
        score: {type: number, description: What the row gives now}
        stored_score: {type: number}
        matches_stored: {type: boolean}
        baseline: {type: number}
        contributions: {$ref: '#/components/schemas/Contributions'}
        method: {type: string, enum: [exact, sampled]}
        sample: {type: integer}
        warnings: {$ref: '#/components/schemas/Texts'}
    AudienceProfile:
      type: object
      required: [run, top, rest, columns, inputs]
      properties:
        run: {type: integer}
        release: {type: integer}
        top: {type: integer}
        rest: {type: integer}
        columns:
          type: array
          items:
            type: object
            properties:
              column: {type: string}
              values: {type: array, items: {type: object, properties: {value: {type: string}, top: {type: integer}, rest: {type: integer}, top_share: {type: number}, rest_share: {type: number}, index: {type: number, nullable: true}}}}
        inputs: {type: array, items: {type: object, properties: {model: {type: string}, input: {type: string}, importance: {type: number}, share: {type: number}}}}
        warnings: {$ref: '#/components/schemas/Texts'}
    CustomerRecord:
      type: object
      required: [key, entity, erased, in_holdout, scores, rejects, decisions, contacts, bounces, uploads]
      properties:
        key: {type: string}
        entity: {type: string}
        erased: {type: boolean}
        in_holdout: {type: boolean}
        scores: {type: array, items: {type: object, additionalProperties: true}, description: 'Each has run, segment, model, as_of, score, rank and kept'}
        rejects: {type: array, items: {type: object, additionalProperties: true}, description: 'Each has run, model, as_of, field, reason and value'}
        samples: {type: array, items: {type: object, additionalProperties: true}, description: Each has run and inputs}
        decisions: {type: array, items: {type: object, additionalProperties: true}, description: 'Each is an explanation, with the campaign, date and status of its release'}
        contacts: {type: array, items: {type: object, additionalProperties: true}, description: 'Each has release, campaign, date, offer, cell, channel and exported_at'}
        bounces: {type: array, items: {type: object, additionalProperties: true}, description: The contacts that came back}
        uploads: {type: array, items: {type: object, additionalProperties: true}, description: 'Each has source, replaced and row'}
        unread: {$ref: '#/components/schemas/Texts'}
    Erasure:
      type: object
      required: [erasure, entity, status, keys, found, removed, exports]
      properties:
        erasure: {type: integer}
        entity: {type: string}
        status: {type: string, enum: [removing, waiting, done]}
        erased_at: {type: string, format: date-time}
        keys: {type: integer}
        found: {type: integer, description: How many of the keys some run or release had}
        already_erased: {type: integer}
        removed: {type: object, additionalProperties: {type: integer}}
        runs: {type: array, items: {type: integer}}
        releases: {type: array, items: {type: integer}}
        exports: {type: array, items: {type: object, properties: {subject: {type: string}, at: {type: string}, actor: {type: string}, detail: {type: string}, customers: {type: integer}}}}
        unchecked_exports: {$ref: '#/components/schemas/Texts'}
        uploaded_rows: {type: object, additionalProperties: {type: integer}}
        still_named_in: {$ref: '#/components/schemas/Texts'}
        waits_for: {$ref: '#/components/schemas/Texts'}
    Token:
      type: object
      required: [name, role]
      properties:
        token: {type: string, description: Only in the answer that makes the token}
        name: {type: string}
        role: {type: string}
        added_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time}
        last_used_at: {type: string, format: date-time}
    Session:
      type: object
      required: [session, actor, role, started_at, last_used_at, ends_at]
      properties:
        session: {type: integer}
        actor: {type: string}
        role: {type: string}
        started_at: {type: string, format: date-time}
        last_used_at: {type: string, format: date-time}
        ends_at: {type: string, format: date-time}
    AuditEntry:
      type: object
      required: [id, at, actor, role, action, subject, detail]
      properties:
        id: {type: integer}
        at: {type: string, format: date-time}
        actor: {type: string}
        role: {type: string}
        action: {type: string}
        subject: {type: string}
        detail: {type: string}
    Campaign:
      type: object
      example: {segment: women-30-40, model: bakery@champion, exclude: [{segment: opted-out, consent: true}], top: 30%, control: 10%}
      properties:
        name: {type: string}
        defined_by: {type: string}
        version: {$ref: '#/components/schemas/Version'}
        segment: {type: string}
        model: {type: string, description: 'With no model, offers or run, the campaign takes everyone eligible, or with top a random sample'}
        run: {type: integer}
        offers: {type: object, additionalProperties: {$ref: '#/components/schemas/Offer'}, description: In place of a model and a cut}
        limits: {type: array, items: {type: object, properties: {offers: {$ref: '#/components/schemas/Texts'}, capacity: {type: string}}}}
        exclude: {type: array, items: {$ref: '#/components/schemas/Exclusion'}}
        contact_cap: {$ref: '#/components/schemas/ContactCaps'}
        channel: {$ref: '#/components/schemas/Channel'}
        one_per: {type: string}
        top: {$ref: '#/components/schemas/Texts'}
        min_score: {type: number}
        max_score: {type: number}
        budget: {type: number}
        cost_per_contact: {type: number}
        per: {type: string}
        ties: {type: string, enum: [break, include]}
        control: {type: string}
        cells: {$ref: '#/components/schemas/TextsByName'}
        max_age: {type: string}
        layout: {$ref: '#/components/schemas/Layout'}
        schedule: {$ref: '#/components/schemas/Schedule'}
    Layout:
      type: object
      example: {separator: '|', columns: {CUST: id, ADDR: crm.address, TYPE: {constant: MAIL}}, seeds: staff, file_per: cell}
      properties:
        separator: {type: string}
        encoding: {type: string}
        columns: {type: object, additionalProperties: {}, description: 'By heading: a column, SOURCE.COLUMN, {constant: TEXT} or {code: {NAME: TEXT}}'}
        seeds: {type: string}
        file_per: {type: string, enum: [offer, cell]}
    Schedule:
      type: object
      required: [cron]
      properties:
        cron: {type: string}
        zone: {type: string}
        out: {type: string, description: Only an admin sets and sees it}
        out_table: {type: string, description: 'In place of out, a table such as crm:offer. Only an admin sets and sees it'}
        scores_table: {type: string, description: A table for all the scores of the run. Only an admin sets and sees it}
        replace_table: {type: boolean, description: Replace those tables even if Shortlist did not create them}
        notify: {type: string, description: 'Only an admin sets it, and is shown only its host'}
        notify_format: {type: string, enum: [json, slack, teams, google_chat]}
        max_rejects: {type: string}
    ScheduleStatus:
      type: object
      required: [campaign, cron, zone, firings]
      properties:
        campaign: {type: string}
        cron: {type: string}
        zone: {type: string}
        next: {type: string, description: On the clocks of the zone}
        firings:
          type: array
          items:
            type: object
            required: [due, status]
            properties:
              due: {type: string}
              status: {type: string, enum: [running, pending, exporting, succeeded, failed, rejected, missed, skipped, withdrawn]}
              release: {type: integer}
              error: {type: string}
              changed_at: {type: string, format: date-time}
    Undelivered:
      type: object
      required: [release, keys, added, already, unmatched, undelivered]
      properties:
        release: {type: integer}
        keys: {type: integer}
        added: {type: integer}
        already: {type: integer}
        unmatched: {type: integer}
        unmatched_examples: {$ref: '#/components/schemas/Texts'}
        rows_without_key: {type: integer}
        undelivered: {type: integer, description: By all files so far}
    Offer:
      type: object
      required: [model, value]
      properties:
        model: {type: string}
        value: {type: string, description: A number or an expression over the kept columns}
        cost: {type: number}
        capacity: {type: string, example: 15%}
        layout: {$ref: '#/components/schemas/Layout'}
        channel: {$ref: '#/components/schemas/Channel'}
        exclude: {type: array, items: {$ref: '#/components/schemas/Exclusion'}}
    Exclusion:
      type: object
      properties:
        name: {type: string}
        where: {type: string}
        segment: {type: string}
        release: {type: integer}
        campaign: {type: string}
        days: {type: integer}
        match_on: {type: string}
        consent: {type: boolean}
        may_be_empty: {type: boolean}
        channel: {$ref: '#/components/schemas/Channel'}
    Channel: {type: string, enum: [email, sms, post, phone, push]}
    ContactCaps:
      description: One cap, or a list of up to 20. A single cap is always shown as an object.
      oneOf: [{$ref: '#/components/schemas/ContactCap'}, {type: array, items: {$ref: '#/components/schemas/ContactCap'}}]
    ContactCap:
      type: object
      required: [contacts, days]
      properties:
        contacts: {type: integer}
        days: {type: integer}
        channel: {$ref: '#/components/schemas/Channel'}
    Settings:
      type: object
      example: {holdout: 5%, contact_cap: {contacts: 2, days: 7}}
      properties:
        name: {type: string}
        defined_by: {type: string}
        version: {$ref: '#/components/schemas/Version'}
        holdout: {type: string}
        holdout_salt: {type: string}
        zone: {type: string, example: Europe/Berlin}
        approval: {type: boolean}
        retention: {type: object, properties: {runs: {type: string}, releases: {type: string}}}
        contact_cap: {$ref: '#/components/schemas/ContactCaps'}
        past_contacts: {type: array, items: {type: object, properties: {source: {type: string}, date: {type: string}, channel: {type: string, description: 'A channel for all the rows, or the column that holds each one'}, may_be_empty: {type: boolean}}}}
        exclude: {type: array, items: {$ref: '#/components/schemas/Exclusion'}}
    PreviewRequest:
      type: object
      properties:
        expected_rate: {type: string, example: 2%}
        depths: {type: boolean, description: Also give the count and cutoff of every whole percent}
        definition: {$ref: '#/components/schemas/Campaign'}
        date: {type: string, format: date}
    ReleaseRequest:
      type: object
      example: {date: '2027-01-15'}
      properties:
        date: {type: string, format: date}
        revise: {type: boolean}
        confirm: {type: boolean, description: 'The release that is revised was exported but never sent' }
        score: {type: boolean, description: First score what the campaign needs}
        max_rejects: {type: string}
        allow_shrink: {type: boolean}
        preview: {type: string, description: 'The fingerprint of a preview; 409 if its rules, run or date are not those of this release'}
        allow: {$ref: '#/components/schemas/Texts'}
    Step:
      type: object
      required: [step, removed, remaining, unknown]
      properties:
        step: {type: string}
        removed: {type: integer}
        remaining: {type: integer}
        unknown: {type: integer}
        loose: {type: integer, description: Those of the removed whose keys matched only loosely}
    Ties: {type: object, additionalProperties: {type: integer}}
    Group:
      type: object
      required: [group, eligible, selected, ties]
      properties:
        group: {type: string}
        eligible: {type: integer}
        selected: {type: integer}
        cutoff: {type: number, nullable: true}
        ties: {$ref: '#/components/schemas/Ties'}
        spend: {type: number}
    OfferTotals:
      type: object
      required: [run, count, spend, expected_profit]
      properties:
        run: {type: integer}
        model: {type: string}
        model_version: {type: integer}
        count: {type: integer, description: Those who are contacted}
        control: {type: integer}
        cells: {type: object, additionalProperties: {type: integer}}
        spend: {type: number}
        expected_profit: {type: number}
        bound: {type: number, description: Its share of the campaign's}
        closed:
          type: object
          description: To how many of the eligible it was not open
          properties:
            exclusions: {type: array, items: {$ref: '#/components/schemas/Step'}}
            unscored: {type: integer}
            unvalued: {type: integer}
    LimitUse:
      type: object
      required: [name, limit, used, binding, price]
      properties:
        name: {type: string}
        offers: {$ref: '#/components/schemas/Texts'}
        limit: {type: number}
        used: {type: number}
        binding: {type: boolean}
        price: {type: number, description: What one more unit would earn}
    Selection:
      type: object
      required: [campaign, date, run, model, scored, waterfall, selected, control, cells, warnings]
      properties:
        release: {type: integer}
        status: {type: string, enum: [succeeded, pending, rejected, cancelled]}
        author: {type: string}
        approval:
          type: object
          required: [status]
          properties:
            status: {type: string, enum: [pending, approved, rejected]}
            by: {type: string}
            at: {type: string, format: date-time}
            checksum: {type: string}
            reason: {type: string}
        erased: {type: integer, description: How many who would still be on its list have been erased}
        undelivered: {type: integer}
        settings: {$ref: '#/components/schemas/Settings'}
        sample: {type: object, properties: {columns: {$ref: '#/components/schemas/Texts'}, rows: {type: array, items: {type: array, items: {type: string, nullable: true}}}}}
        laid_out: {type: object, additionalProperties: true, description: 'In a review, the sample as the layout gives it: columns, rows, seeds, text, files (the names of the files into which the rows are split) and warnings'}
        laid_out_by_offer: {type: object, additionalProperties: true, description: The same for each offer that has its own layout}
        changes:
          type: object
          nullable: true
          description: In a review, what differs from the campaign's last release
          properties:
            since: {type: integer}
            date: {type: string, format: date}
            rules: {type: array, items: {$ref: '#/components/schemas/TextsByName'}}
            steps: {type: array, items: {type: object, properties: {step: {type: string}, before: {type: integer}, now: {type: integer}}}}
            count_before: {type: integer}
            spend_before: {type: number}
            entered: {type: integer}
            left: {type: integer}
            stayed: {type: integer}
        campaign: {type: string}
        date: {type: string, format: date}
        revision: {type: integer}
        state: {type: string, enum: [pending, ready, exported, rejected, cancelled, superseded]}
        replaced_by: {type: integer, nullable: true}
        pruned: {type: boolean}
        created_at: {type: string, format: date-time}
        run: {type: integer}
        model: {type: string, nullable: true}
        model_version: {type: integer, nullable: true}
        count: {type: integer}
        checksum: {type: string}
        scored: {type: integer}
        waterfall: {type: array, items: {$ref: '#/components/schemas/Step'}}
        cutoff: {type: number, nullable: true}
        ties: {$ref: '#/components/schemas/Ties'}
        groups: {type: array, items: {$ref: '#/components/schemas/Group'}, description: 'With per, in place of cutoff and ties: the 1,000 largest'}
        group_count: {type: integer}
        expected_profit: {type: number}
        bound: {type: number}
        gap: {type: number, description: As a share of the bound}
        written_order_profit: {type: number}
        offers: {type: object, additionalProperties: {$ref: '#/components/schemas/OfferTotals'}}
        limits: {type: array, items: {$ref: '#/components/schemas/LimitUse'}}
        spend: {type: number}
        preview: {type: string, description: A fingerprint for the release to name}
        exported_at: {type: string, format: date-time, nullable: true}
        withheld: {type: integer}
        selected: {type: integer}
        control: {type: integer}
        cells: {type: object, additionalProperties: {type: integer}}
        expected_rate: {type: string}
        detectable_uplift: {type: number, nullable: true, description: A difference of response rates}
        draft: {type: boolean, description: Whether the definition in the request differs from the stored one}
        evaluation: {type: integer, description: Where the gain and profit of the depths come from}
        depths: {type: array, items: {type: object, additionalProperties: {type: number}}}
        segment_sizes: {type: object, additionalProperties: {type: integer}}
        warnings: {$ref: '#/components/schemas/Texts'}
        definition: {$ref: '#/components/schemas/Campaign'}
    Job:
      type: object
      required: [status]
      properties:
        status: {type: string, enum: [running, succeeded, failed]}
        error: {type: string}
        problem: {$ref: '#/components/schemas/Problem'}
      additionalProperties: true
    Explanation:
      type: object
      required: [release, key, run, model, outcome, sentence]
      properties:
        release: {type: integer}
        key: {type: string}
        run: {type: integer}
        model: {type: string, nullable: true}
        model_version: {type: integer, nullable: true}
        outcome: {type: string, enum: [outside_segment, rejected, removed, below_cut, control, selected, withheld, undelivered, erased, not_selected]}
        exported: {type: boolean, description: Whether an export had a withheld customer}
        sentence: {type: string}
        offer: {type: string, nullable: true}
        offers:
          type: array
          items:
            type: object
            required: [offer, status]
            properties:
              offer: {type: string}
              score: {type: number, nullable: true}
              expected_profit: {type: number, nullable: true}
              status: {type: string, enum: [given, open, limited, unprofitable, excluded, unscored, unvalued]}
              reason: {type: string}
        score: {type: number}
        rank: {type: integer}
        cutoff: {type: number, nullable: true}
        rule: {type: string}
        unknown: {type: boolean}
        cell: {type: string}
        field: {type: string}
        reason: {type: string}
    Drift:
      type: object
      required: [against, score_psi, input_psi, moved]
      properties:
        against: {type: integer}
        rows_change: {type: number}
        reject_rate: {type: number}
        reject_rate_change: {type: number}
        score_psi: {type: number}
        input_psi: {type: object, additionalProperties: {type: number}}
        inputs_against: {type: integer}
        moved: {$ref: '#/components/schemas/Texts'}
    EvaluationRequest:
      type: object
      required: [outcomes]
      example: {outcomes: purchases, response: amount > 0, cost: 0.6, response_value: 14}
      properties:
        outcomes: {type: string}
        response: {type: string}
        treated: {type: string}
        value: {type: string}
        cost: {type: number}
        response_value: {type: number}
        against: {type: integer}
        top: {type: string}
        from: {type: string, format: date, description: The first day on which an outcome counts}
        days: {type: integer}
        date_column: {type: string}
    ReportRequest:
      type: object
      required: [outcomes]
      example: {outcomes: purchases, days: 30}
      properties:
        outcomes: {type: string}
        days: {type: integer}
        response: {type: string}
        date_column: {type: string}
        value: {type: string}
        margin: {type: string, example: 30%}
        cost: {type: number, description: Of one contact}
    HoldoutRequest:
      type: object
      required: [segment, from, to, outcomes]
      properties:
        segment: {type: string}
        from: {type: string, format: date}
        to: {type: string, format: date}
        outcomes: {type: string}
        response: {type: string}
        date_column: {type: string}
        value: {type: string}
        margin: {type: string, example: 30%}
        cost: {type: number, description: Of one contact}
    Assumptions:
      type: object
      properties:
        margin: {type: string, nullable: true}
        contacts: {type: integer}
        cost_per_contact: {type: number, nullable: true}
        cost_from: {type: string, nullable: true, description: campaign or request}
    HoldoutReport:
      type: object
      required: [holdout_report, segment, summary, rest, holdout, releases]
      properties:
        holdout_report: {type: integer}
        status: {type: string}
        created_at: {type: string}
        segment: {type: string}
        from: {type: string}
        to: {type: string}
        provisional: {type: boolean}
        response: {type: string, nullable: true}
        date_column: {type: string}
        value_column: {type: string, nullable: true}
        summary: {type: string}
        shares: {$ref: '#/components/schemas/Texts'}
        comparable: {type: boolean}
        rest: {$ref: '#/components/schemas/Arm'}
        holdout: {$ref: '#/components/schemas/Arm'}
        switched: {type: integer, description: Held out for only a part of the period}
        releases: {type: array, items: {type: object, properties: {release: {type: integer}, campaign: {type: string}, date: {type: string}, contacts: {type: integer}, cost: {type: number, nullable: true}}}}
        releases_cost: {type: number}
        cost: {type: number}
        incremental_margin: {type: number}
        incremental_margin_interval: {$ref: '#/components/schemas/Interval'}
        net_profit: {type: number}
        net_profit_interval: {$ref: '#/components/schemas/Interval'}
        roi: {type: number}
        roi_interval: {$ref: '#/components/schemas/Interval'}
        assumptions: {$ref: '#/components/schemas/Assumptions'}
        outcomes: {$ref: '#/components/schemas/Outcomes'}
        warnings: {$ref: '#/components/schemas/Texts'}
    Outcomes:
      type: object
      properties:
        source: {type: string}
        rows: {type: integer}
        keys: {type: integer}
        matched: {type: integer}
        unmatched: {type: integer}
        unmatched_rows: {type: integer}
        unmatched_examples: {$ref: '#/components/schemas/Texts'}
        rows_without_key: {type: integer}
        unreadable_rows: {type: integer}
    Interval: {type: array, items: {type: number}, description: The ends of a 95% interval}
    Arm:
      type: object
      required: [customers, responders]
      properties:
        cell: {type: string}
        customers: {type: integer}
        responders: {type: integer}
        responses: {type: integer}
        revenue: {type: number}
        revenue_per_head: {type: number}
        response_rate: {type: number}
        response_rate_interval: {$ref: '#/components/schemas/Interval'}
        uplift: {type: number}
        uplift_interval: {$ref: '#/components/schemas/Interval'}
        incremental_responders: {type: number}
        incremental_responders_interval: {$ref: '#/components/schemas/Interval'}
        revenue_uplift_per_head: {type: number}
        revenue_uplift_per_head_interval: {$ref: '#/components/schemas/Interval'}
        incremental_revenue: {type: number}
        incremental_revenue_interval: {$ref: '#/components/schemas/Interval'}
    Bin:
      type: object
      properties:
        decile: {type: integer}
        percentile: {type: integer}
        customers: {type: integer}
        responders: {type: integer}
        response_rate: {type: number}
        predicted_rate: {type: number}
        mean_score: {type: number}
        value: {type: number}
        lift: {type: number}
        depth: {type: number}
        gain: {type: number}
        cumulative_lift: {type: number}
        profit: {type: number}
        treated: {type: integer}
        control: {type: integer}
        uplift: {type: number, nullable: true}
        cumulative_uplift: {type: number, nullable: true}
    Depth:
      type: object
      properties:
        score: {type: number, nullable: true}
        customers: {type: integer}
        responders: {type: integer}
        depth: {type: number}
        gain: {type: number}
        cumulative_lift: {type: number, nullable: true}
        profit: {type: number}
    QiniPoint:
      type: object
      properties:
        score: {type: number}
        depth: {type: number}
        treated: {type: integer}
        control: {type: integer}
        uplift: {type: number}
        qini: {type: number}
    Overlap:
      type: object
      properties:
        top: {type: string}
        selected: {type: integer}
        selected_against: {type: integer}
        both: {type: integer}
        share: {type: number}
        responders: {type: integer}
        responders_against: {type: integer}
    Evaluation:
      type: object
      required: [run, customers, responders, deciles]
      properties:
        evaluation: {type: integer}
        status: {type: string}
        created_at: {type: string}
        run: {type: integer}
        model: {type: string}
        segment: {type: string, nullable: true}
        response: {type: string, nullable: true}
        window:
          type: object
          nullable: true
          properties:
            from: {type: string, format: date}
            to: {type: string, format: date}
            date_column: {type: string}
            rows_before: {type: integer}
            rows_after: {type: integer}
        treated_where: {type: string, nullable: true}
        value_column: {type: string, nullable: true}
        cost: {type: number, nullable: true}
        response_value: {type: number, nullable: true}
        outcomes: {$ref: '#/components/schemas/Outcomes'}
        customers: {type: integer}
        responders: {type: integer}
        response_rate: {type: number}
        predicted_rate: {type: number}
        mean_score: {type: number}
        value: {type: number}
        auc: {type: number}
        ks: {type: number}
        profit_basis: {type: string, enum: [all responses, incremental]}
        owner: {type: string, description: 'Who measured, if both the customers and the outcomes are their own files'}
        best_depth: {$ref: '#/components/schemas/Depth'}
        deciles: {type: array, items: {$ref: '#/components/schemas/Bin'}}
        percentiles: {type: array, items: {$ref: '#/components/schemas/Bin'}}
        curve: {type: array, items: {$ref: '#/components/schemas/Depth'}}
        qini: {type: array, items: {$ref: '#/components/schemas/QiniPoint'}}
        summary: {type: string}
        unassigned: {type: integer}
        treated: {$ref: '#/components/schemas/Arm'}
        control: {$ref: '#/components/schemas/Arm'}
        overlap: {$ref: '#/components/schemas/Overlap'}
        warnings: {$ref: '#/components/schemas/Texts'}
        against: {type: object, additionalProperties: true, description: The same figures for the other run}
    Report:
      type: object
      required: [report, release, summary, cells]
      properties:
        report: {type: integer}
        status: {type: string}
        created_at: {type: string}
        release: {type: integer}
        campaign: {type: string}
        date: {type: string}
        days: {type: integer}
        from: {type: string}
        to: {type: string}
        provisional: {type: boolean}
        response: {type: string, nullable: true}
        date_column: {type: string}
        value_column: {type: string, nullable: true}
        summary: {type: string}
        comparable: {type: boolean, description: Whether there is a control that is like the treated}
        controls_contacted: {type: integer}
        cancelled: {type: boolean, description: Whether its release has been cancelled or replaced since}
        cost: {type: number}
        incremental_margin: {type: number}
        incremental_margin_interval: {$ref: '#/components/schemas/Interval'}
        net_profit: {type: number}
        net_profit_interval: {$ref: '#/components/schemas/Interval'}
        roi: {type: number}
        roi_interval: {$ref: '#/components/schemas/Interval'}
        assumptions: {$ref: '#/components/schemas/Assumptions'}
        offers: {type: array, items: {$ref: '#/components/schemas/OfferReport'}}
        cells: {type: array, items: {$ref: '#/components/schemas/Arm'}}
        treated: {$ref: '#/components/schemas/Arm'}
        control: {$ref: '#/components/schemas/Arm'}
        outcomes: {$ref: '#/components/schemas/Outcomes'}
        warnings: {$ref: '#/components/schemas/Texts'}
    OfferReport:
      type: object
      required: [offer, summary, cells, treated, expected_profit, realised_profit]
      properties:
        offer: {type: string}
        summary: {type: string}
        cells: {type: array, items: {$ref: '#/components/schemas/Arm'}}
        treated: {$ref: '#/components/schemas/Arm'}
        control: {$ref: '#/components/schemas/Arm'}
        spend: {type: number}
        expected_profit: {type: number}
        gross_profit: {type: number}
        realised_profit: {type: number}
        realised_profit_interval: {type: array, items: {type: number}}
        profit_basis: {type: string, enum: [incremental, all responses]}
    Sample:
      type: object
      required: [source, columns]
      properties:
        source: {type: string}
        columns: {type: array, items: {$ref: '#/components/schemas/TextsByName'}}
        rows: {type: array, items: {type: array, items: {type: string, nullable: true}}}
    AcceptedSize:
      type: object
      required: [kind, name, size, largest_before]
      properties:
        kind: {type: string, enum: [segment, source]}
        name: {type: string}
        size: {type: integer}
        largest_before: {type: integer}
    Count:
      type: object
      required: [source, matched, unreadable]
      properties:
        source: {type: string}
        matched: {type: integer}
        unreadable: {type: integer, description: Rows that the filter cannot judge}
        hint: {type: string, description: Why nobody matches}
