openapi: 3.1.0
info:
  title: Everacre
  version: "1"
  description: >-
    Bodies are shown as JSON. They are msgpack when Accept or Content-Type is application/msgpack; patch-format.md
    says where its shape differs. Errors are RFC 9457 problems, whose code names the cause. A gateway in a process of
    its own has the routes of accounts, sessions and realms, and its realms have those of maps, characters, entities
    and players. While a hook is stuck, the routes that need the world answer 503 with the code realm_offline.
paths:
  /healthz:
    get:
      summary: Whether the server is well.
      responses:
        "200":
          description: It serves and saves.
          content: {application/json: {schema: {$ref: '#/components/schemas/Health'}}}
        "503":
          description: It cannot save, or a hook has held the world up for 5 s. The field error has the cause.
          content: {application/json: {schema: {$ref: '#/components/schemas/Health'}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/maps:
    get:
      summary: The published maps.
      responses:
        "200":
          description: By name.
          content:
            application/json:
              schema: {type: object, required: [maps], properties: {maps: {type: array, items: {$ref: '#/components/schemas/Map'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/maps/{map}:
    parameters:
      - {name: map, in: path, required: true, schema: {type: string}}
    get:
      summary: A map's layout and the versions of its zones.
      responses:
        "200":
          description: The manifest.
          content: {application/json: {schema: {$ref: '#/components/schemas/Manifest'}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/maps/{map}/zones/{x}/{y}:
    parameters:
      - {name: map, in: path, required: true, schema: {type: string}}
      - {name: x, in: path, required: true, schema: {type: integer}}
      - {name: "y", in: path, required: true, schema: {type: integer}}
    get:
      summary: What brings one zone up to date.
      parameters:
        - {name: have, in: query, schema: {type: integer}}
        - {name: hash, in: query, schema: {$ref: '#/components/schemas/Hash'}}
        - {name: want, in: query, schema: {$ref: '#/components/schemas/Hash'}}
      responses:
        "200":
          description: With want it may be cached for ever.
          content: {application/json: {schema: {$ref: '#/components/schemas/Zone'}}}
        "204": {description: The copy is current.}
        "409": {$ref: '#/components/responses/Problem', description: want is not the newest hash.}
        default: {$ref: '#/components/responses/Problem'}
  /v1/sync:
    post:
      summary: What brings some zones, or a whole map, up to date.
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/SyncRequest'}}}
      responses:
        "200":
          description: The patches.
          content: {application/json: {schema: {$ref: '#/components/schemas/SyncAnswer'}}}
        "204": {description: The whole map is current.}
        default: {$ref: '#/components/responses/Problem'}
  /v1/assets/{hash}:
    parameters:
      - {name: hash, in: path, required: true, schema: {type: string}}
    get:
      summary: An image or a tileset's definition.
      responses:
        "200": {description: It may be cached for ever., content: {"*/*": {}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/game:
    get:
      summary: What players may have of the folder's game.
      responses:
        "200":
          description: The version of the client module, if there is one, and of each shared table by its name. Looks is the asset that lists entities' pictures, if there are any.
          content:
            application/json:
              schema: {type: object, required: [tables], properties: {client: {type: string}, looks: {type: string}, tables: {type: object}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/game/client.js:
    get:
      summary: The last good client module, with all that it imports.
      responses:
        "200": {description: An ES module., content: {"text/javascript": {}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/tables/{table}:
    parameters:
      - {name: table, in: path, required: true, schema: {type: string}}
    get:
      summary: A shared table, as a diff from the version that the client has.
      parameters:
        - {name: have, in: query, schema: {type: string}}
      responses:
        "200":
          description: With no `from`, it starts at an empty table. See tables.md.
          content:
            application/json:
              schema: {type: object, required: [version], properties: {version: {type: string}, from: {type: string}, remove: {type: array, items: {type: string}}, set: {type: object}, insert: {type: array, items: {type: object, required: [at, keys, rows], properties: {at: {type: integer}, keys: {type: array, items: {type: string}}, rows: {type: array, items: {type: object}}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/events:
    get:
      summary: New revisions of maps, shared tables and the client module, and content problems, as they happen.
      responses:
        "200": {description: Server-sent events., content: {"text/event-stream": {}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/accounts:
    post:
      summary: Register. With a guest's token, that guest becomes the account.
      parameters: [{$ref: '#/components/parameters/IdempotencyKey'}]
      security: [{}, {token: []}]
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/Credentials'}}}
      responses:
        "201":
          description: Logged in.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
        "409": {$ref: '#/components/responses/Problem', description: The name is taken.}
        default: {$ref: '#/components/responses/Problem'}
  /v1/accounts/me:
    get:
      summary: The session's account.
      security: [{token: []}]
      responses:
        "200":
          description: The account.
          content: {application/json: {schema: {$ref: '#/components/schemas/Profile'}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      summary: Delete the account and its characters. It needs the password, if there is one.
      security: [{token: []}]
      requestBody:
        content: {application/json: {schema: {type: object, properties: {password: {type: string}}}}}
      responses:
        "204": {description: Done.}
        default: {$ref: '#/components/responses/Problem'}
  /v1/accounts/me/password:
    put:
      summary: Change the password, and end the account's other sessions, with their passes and live connections.
      security: [{token: []}]
      requestBody:
        content:
          application/json:
            schema: {type: object, required: [old_password, password], properties: {old_password: {type: string}, password: {type: string}}}
      responses:
        "204": {description: Done.}
        default: {$ref: '#/components/responses/Problem'}
  /v1/sessions:
    post:
      summary: Log in with a name and password, as a guest, or through the game's own login.
      parameters: [{$ref: '#/components/parameters/IdempotencyKey'}]
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {name: {type: string}, password: {type: string}, guest: {type: boolean}, custom: {}}}
      responses:
        "200":
          description: Logged in.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/sessions/current:
    delete:
      summary: Log out.
      security: [{token: []}]
      responses:
        "204": {description: Done.}
        default: {$ref: '#/components/responses/Problem'}
  /v1/realms:
    get:
      summary: The realms that are online.
      responses:
        "200":
          description: By name.
          content:
            application/json:
              schema: {type: object, required: [realms], properties: {realms: {type: array, items: {$ref: '#/components/schemas/Realm'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/realms/{realm}/pass:
    parameters:
      - {name: realm, in: path, required: true, schema: {type: string}}
    post:
      summary: A short-lived pass for one realm.
      security: [{token: []}]
      responses:
        "200":
          description: The pass and where to use it.
          content: {application/json: {schema: {$ref: '#/components/schemas/Pass'}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/realm-reports:
    post:
      summary: A realm's report to its gateway. Not for clients.
      security: [{signature: []}]
      requestBody:
        content: {application/json: {schema: {type: object}}}
      responses:
        "200":
          description: The key that checks passes and notices of bans, changed passwords and deletions.
          content: {application/json: {schema: {type: object}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/characters:
    get:
      summary: The account's characters in this realm.
      security: [{pass: []}]
      responses:
        "200":
          description: Oldest first.
          content:
            application/json:
              schema: {type: object, required: [characters], properties: {characters: {type: array, items: {$ref: '#/components/schemas/Character'}}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      summary: Create a character. Without a name it is Guest and a number.
      parameters: [{$ref: '#/components/parameters/IdempotencyKey'}]
      security: [{pass: []}]
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {name: {type: string}, options: {description: Any value. The game's OnCreate hooks get it.}}}
      responses:
        "201":
          description: It is on disk.
          content: {application/json: {schema: {$ref: '#/components/schemas/Character'}}}
        "403": {$ref: '#/components/responses/Problem', description: The game refused it. The code is refused and the detail is the game's text.}
        "409": {$ref: '#/components/responses/Problem', description: The name is taken or the account is full.}
        default: {$ref: '#/components/responses/Problem'}
  /v1/characters/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
    delete:
      summary: Delete a character.
      security: [{pass: []}]
      responses:
        "204": {description: Done.}
        default: {$ref: '#/components/responses/Problem'}
  /v1/characters/{id}/enter:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
    post:
      summary: Start a live session, which takes over from any other.
      security: [{pass: []}]
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {protocol: {type: integer}, resume: {type: integer}, features: {type: array, items: {type: string}}}}
      responses:
        "200":
          description: Where to connect and the session's keys.
          content: {application/json: {schema: {$ref: '#/components/schemas/Entry'}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/edits:
    post:
      summary: What a client lacks of the edits of some live zones. See zones.md.
      security: [{pass: []}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [map, zones]
              properties:
                map: {type: string, description: 'A map, or an instance in which the account is playing.'}
                zones:
                  type: array
                  maxItems: 128
                  items: {type: object, required: [x, y], properties: {x: {type: integer}, y: {type: integer}, version: {type: integer}}}
      responses:
        "200":
          description: A patch for each zone of the request, in its order.
          content:
            application/json:
              schema:
                type: object
                required: [zones]
                properties:
                  zones:
                    type: array
                    items:
                      type: object
                      required: [kind, digest, data]
                      properties: {kind: {type: string, enum: [diff, snapshot]}, digest: {type: string}, data: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/live:
    get:
      summary: The live channel over WebSocket. See protocol.md.
      parameters:
        - {name: ticket, in: query, schema: {type: string}}
      responses:
        "101": {description: Upgraded.}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/entities:
    get:
      summary: What is on a map or in an instance now, without offline characters.
      security: [{admin: []}]
      parameters:
        - {name: map, in: query, schema: {type: string}}
      responses:
        "200":
          description: The oldest 20000 at most.
          content:
            application/json:
              schema: {type: object, required: [entities], properties: {entities: {type: array, items: {type: object, required: [id, kind, name, x, "y"], properties: {id: {type: integer}, kind: {type: string}, name: {type: string}, x: {type: number}, "y": {type: number}, look: {type: object}, tile: {type: object}}}}, total: {type: integer}, instance: {type: object, description: Only for an instance. A generated one has a width and height., required: [map, key, saved, open], properties: {map: {type: string}, key: {type: string}, saved: {type: boolean}, open: {type: boolean}, width: {type: integer}, height: {type: integer}}}}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      summary: Create an entity. A component that no code declares is kept as the server's.
      parameters: [{$ref: '#/components/parameters/IdempotencyKey'}]
      security: [{admin: []}]
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/Entity'}}}
      responses:
        "201":
          description: It is on disk.
          content: {application/json: {schema: {$ref: '#/components/schemas/Entity'}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/entities/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
    get:
      summary: An entity with all of its components.
      security: [{admin: []}]
      responses:
        "200":
          description: The entity.
          content: {application/json: {schema: {$ref: '#/components/schemas/Entity'}}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      summary: Change the fields and components that are given.
      security: [{admin: []}]
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/Entity'}}}
      responses:
        "200":
          description: It is on disk.
          content: {application/json: {schema: {$ref: '#/components/schemas/Entity'}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      summary: Delete an entity.
      security: [{admin: []}]
      responses:
        "204": {description: Done.}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/realm:
    get:
      summary: The realm's name, and the state of its gateway.
      security: [{admin: []}]
      responses:
        "200":
          description: The realm.
          content:
            application/json:
              schema:
                type: object
                required: [name]
                properties:
                  name: {type: string}
                  gateway: {type: string, description: The URL of a gateway in another process.}
                  gateway_error: {type: string, description: Why the last report to it failed.}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/cluster:
    get:
      summary: The nodes, and which holds each role. A lone server answers 404 with the code no_cluster.
      security: [{admin: []}]
      responses:
        "200":
          description: The cluster, as this node sees it.
          content: {application/json: {schema: {$ref: '#/components/schemas/Cluster'}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/cluster/roles/{role}:
    put:
      summary: Move a role to a node, and keep it there while that node runs.
      security: [{admin: []}]
      parameters:
        - {name: role, in: path, required: true, description: "A shard, gateway or publisher.", schema: {type: string}}
      requestBody:
        content: {application/json: {schema: {type: object, required: [node], properties: {node: {type: string}}}}}
      responses:
        "200":
          description: The cluster, once the role has been taken.
          content: {application/json: {schema: {$ref: '#/components/schemas/Cluster'}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/characters:
    get:
      summary: Find characters, online or not. It looks at every entity, so do not poll it.
      security: [{admin: []}]
      parameters:
        - {name: name, in: query, description: "Part of a name, in any case.", schema: {type: string}}
        - {name: online, in: query, schema: {type: boolean}}
      responses:
        "200":
          description: The first 50 of total. A whole name comes first, and then the oldest.
          content:
            application/json:
              schema: {type: object, required: [characters, total], properties: {characters: {type: array, items: {$ref: '#/components/schemas/Character'}}, total: {type: integer}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/players:
    get:
      summary: The players who are connected.
      security: [{admin: []}]
      responses:
        "200":
          description: By id.
          content:
            application/json:
              schema: {type: object, required: [players], properties: {players: {type: array, items: {$ref: '#/components/schemas/Character'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/players/{id}/kick:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
    post:
      summary: Disconnect a character.
      security: [{admin: []}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                reason: {type: string}
                if_online: {type: boolean, description: "Answer 409 offline for a character that is not online."}
      responses:
        "204": {description: Done.}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/players/{id}/ban:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
    post:
      summary: Ban a character's account in every realm. To shorten a ban is 409 already_banned, unless replace is true.
      security: [{admin: []}]
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/BanOrder'}}}
      responses:
        "204": {description: Done.}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/accounts:
    get:
      summary: A page of accounts. Pass next as after for the one that follows.
      security: [{admin: []}]
      parameters:
        - {name: name, in: query, schema: {type: string}}
        - {name: banned, in: query, schema: {type: boolean}}
        - {name: after, in: query, schema: {type: string}}
      responses:
        "200":
          description: Oldest first.
          content:
            application/json:
              schema: {type: object, required: [accounts], properties: {accounts: {type: array, items: {$ref: '#/components/schemas/Account'}}, next: {type: string}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/accounts/{id}/ban:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    put:
      summary: Set an account's ban in every realm, in place of any that it has.
      security: [{admin: []}]
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/BanOrder'}}}
      responses:
        "204": {description: Done.}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      summary: Lift a ban.
      security: [{admin: []}]
      responses:
        "204": {description: Done.}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/problems:
    get:
      summary: The content folder's problems, and the mistakes in its script's hooks.
      security: [{admin: []}]
      responses:
        "200":
          description: Errors and warnings.
          content:
            application/json:
              schema: {type: object, required: [problems], properties: {problems: {type: array, items: {$ref: '#/components/schemas/ContentProblem'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/history:
    get:
      summary: The kept revisions of one map or all.
      security: [{admin: []}]
      parameters:
        - {name: map, in: query, schema: {type: string}}
      responses:
        "200":
          description: Newest first.
          content:
            application/json:
              schema: {type: object, required: [maps], properties: {maps: {type: array, items: {$ref: '#/components/schemas/History'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/maps/{map}/revisions/{revision}:
    parameters:
      - {name: map, in: path, required: true, schema: {type: string}}
      - {name: revision, in: path, required: true, schema: {type: integer}}
    get:
      summary: Where a revision changed its map.
      security: [{admin: []}]
      responses:
        "200":
          description: Runs of cells.
          content:
            application/json:
              schema: {type: object, required: [cells], properties: {cells: {type: array, items: {type: object, required: [x, "y", count], properties: {x: {type: integer}, "y": {type: integer}, count: {type: integer}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/maps/{map}/rollback:
    parameters:
      - {name: map, in: path, required: true, schema: {type: string}}
    post:
      summary: Publish a kept revision again.
      security: [{admin: []}]
      requestBody:
        content:
          application/json:
            schema: {type: object, required: [revision], properties: {revision: {type: integer}}}
      responses:
        "200":
          description: The map's newest revision.
          content:
            application/json:
              schema: {type: object, required: [revision], properties: {revision: {type: integer}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/maps/{map}/cells:
    parameters:
      - {name: map, in: path, required: true, schema: {type: string}}
    patch:
      summary: Edit a map or an instance as game code would, in one transaction.
      security: [{admin: []}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [cells]
              properties:
                cells:
                  type: array
                  items:
                    type: object
                    description: A tile, solid, or both. A layer with no tileset or class empties the cell.
                    required: [x, y]
                    properties:
                      x: {type: number}
                      y: {type: number}
                      layer: {type: string}
                      tileset: {type: string}
                      tile: {type: integer, description: 'Its index in the tileset, from 0.'}
                      class: {type: string}
                      flip: {type: integer}
                      solid: {type: boolean}
      responses:
        "200":
          description: The edits are on disk.
          content:
            application/json:
              schema: {type: object, required: [cells], properties: {cells: {type: integer}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/maps/{map}/edits:
    parameters:
      - {name: map, in: path, required: true, schema: {type: string}}
      - {name: x, in: query, schema: {type: integer}}
      - {name: y, in: query, schema: {type: integer}}
      - {name: width, in: query, schema: {type: integer}}
      - {name: height, in: query, schema: {type: integer}}
    get:
      summary: The edits of the live zones that touch a rectangle of tiles, or of all.
      security: [{admin: []}]
      responses:
        "200":
          description: The zones by row. A cell is 32 × y + x, from its zone's corner.
          content:
            application/json:
              schema:
                type: object
                required: [tilesets, zones, more]
                properties:
                  tilesets:
                    type: array
                    description: Those that edits use, and the layout lacks.
                    items: {type: object, properties: {id: {type: integer}, name: {type: string}, asset: {type: string}}}
                  zones:
                    type: array
                    items:
                      type: object
                      required: [x, y, data, edited, hiding, dormant]
                      properties:
                        x: {type: integer}
                        y: {type: integer}
                        data: {type: string, description: 'A snapshot, as from /v1/edits.'}
                        edited: {type: array, items: {type: integer}}
                        hiding: {type: array, items: {type: integer}, description: A builder has changed what lies under these.}
                        dormant: {type: array, items: {type: integer}, description: 'Their layer or tileset is gone, or they lie outside the map.'}
                  more: {type: boolean, description: Later zones were left out. Ask for a smaller rectangle.}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      summary: Return a rectangle of tiles, which must be given, to the builders' map.
      security: [{admin: []}]
      responses:
        "200":
          description: How many cells had an edit. The change is on disk.
          content:
            application/json:
              schema: {type: object, required: [cleared], properties: {cleared: {type: integer}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/script/log:
    get:
      summary: The last 500 lines of the script's console.
      security: [{admin: []}]
      responses:
        "200":
          description: Oldest first. `dropped` counts the lines after one that came too fast.
          content:
            application/json:
              schema: {type: object, required: [lines], properties: {lines: {type: array, items: {type: object, required: [number, time, file, line, text], properties: {number: {type: integer}, time: {type: string}, file: {type: string}, line: {type: integer}, text: {type: string}, dropped: {type: integer}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/tables:
    get:
      summary: Every table's kept revisions.
      security: [{admin: []}]
      responses:
        "200":
          description: Newest first.
          content:
            application/json:
              schema: {type: object, required: [tables], properties: {tables: {type: array, items: {type: object, required: [name, revision, revisions], properties: {name: {type: string}, revision: {type: integer}, shared: {type: boolean}, withdrawn: {type: boolean}, pinned: {type: boolean}, fingerprint: {type: string}, revisions: {type: array, items: {type: object, required: [revision, time, rows], properties: {revision: {type: integer}, time: {type: string}, version: {type: string}, rollback_of: {type: integer}, rows: {type: integer}, added: {type: integer}, changed: {type: integer}, removed: {type: integer}}}}}}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/tables/{table}/revisions/{revision}:
    parameters:
      - {name: table, in: path, required: true, schema: {type: string}}
      - {name: revision, in: path, required: true, schema: {type: integer}}
    get:
      summary: A kept revision of any table, with all its columns.
      security: [{admin: []}]
      responses:
        "200":
          description: The rows by key.
          content:
            application/json:
              schema: {type: object, required: [name, rows], properties: {name: {type: string}, file: {type: string}, columns: {type: array, items: {type: string}}, keys: {type: array, items: {type: string}}, lines: {type: array, items: {type: integer}}, rows: {type: object}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/tables/{table}/rollback:
    parameters:
      - {name: table, in: path, required: true, schema: {type: string}}
    post:
      summary: Publish a kept revision of a table again.
      security: [{admin: []}]
      requestBody:
        content:
          application/json:
            schema: {type: object, required: [revision], properties: {revision: {type: integer}}}
      responses:
        "200":
          description: The table's newest revision.
          content:
            application/json:
              schema: {type: object, required: [revision], properties: {revision: {type: integer}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/backup:
    get:
      summary: One consistent moment of the database, for everacre restore.
      security: [{admin: []}]
      responses:
        "200": {description: The backup., content: {"application/octet-stream": {}}}
        default: {$ref: '#/components/responses/Problem'}
  /metrics:
    get:
      summary: Metrics for Prometheus.
      security: [{admin: []}]
      responses:
        "200": {description: The text format., content: {"text/plain": {}}}
        default: {$ref: '#/components/responses/Problem'}
  /debug/pprof/{name}:
    parameters:
      - {name: name, in: path, required: true, schema: {type: string}}
    get:
      summary: A Go profile, such as profile, heap, goroutine or trace.
      security: [{admin: []}]
      parameters:
        - {name: seconds, in: query, schema: {type: integer}}
        - {name: debug, in: query, schema: {type: integer}}
        - {name: gc, in: query, schema: {type: integer}}
      responses:
        "200": {description: The profile., content: {"*/*": {}}}
        default: {$ref: '#/components/responses/Problem'}
components:
  parameters:
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: >-
        A repeat with the same key within 24 hours creates nothing more, and one with another body gets 422. A new
        guest's key is a secret, of at least 16 characters. See "Retrying a write" in operators.md.
      schema: {type: string, maxLength: 255}
  securitySchemes:
    token: {type: http, scheme: bearer, description: A session's token.}
    pass: {type: http, scheme: bearer, description: A pass for this realm.}
    admin:
      type: http
      scheme: bearer
      description: The admin token. Sent as X-Admin-Token on any route, it lifts the limits for one address.
    signature: {type: apiKey, in: header, name: X-Everacre-Signature, description: An HMAC under the realm secret.}
  responses:
    Problem:
      description: A refusal or a failure.
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
  schemas:
    Hash: {type: string, pattern: '^[0-9a-f]{32}$'}
    Problem:
      type: object
      required: [type, title, status]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        code: {type: string}
        retry_after: {type: integer}
    Health:
      type: object
      required: [status, players, content_errors]
      properties:
        status: {enum: [ok, cannot_save, stuck, unready]}
        players: {type: integer}
        content_errors: {type: integer}
        error: {type: string}
        gateway_down: {type: boolean}
    Map:
      type: object
      required: [name, revision, hash]
      properties:
        name: {type: string}
        title: {type: string, description: "The map's name property, if it has one."}
        revision: {type: integer}
        hash: {$ref: '#/components/schemas/Hash'}
    Stamp:
      type: object
      required: [x, "y"]
      properties:
        x: {type: integer}
        "y": {type: integer}
        version: {type: integer}
        hash: {$ref: '#/components/schemas/Hash'}
    Manifest:
      type: object
      required: [name, revision, hash, zone_size, zones]
      properties:
        name: {type: string}
        revision: {type: integer}
        hash: {$ref: '#/components/schemas/Hash'}
        layout_hash: {$ref: '#/components/schemas/Hash'}
        zone_size: {type: integer}
        layers: {type: array, items: {type: object}}
        tilesets: {type: array, items: {type: object}}
        zones: {type: array, items: {$ref: '#/components/schemas/Stamp'}}
    Zone:
      type: object
      required: [kind, version, hash]
      properties:
        kind: {enum: [diff, snapshot]}
        version: {type: integer}
        hash: {$ref: '#/components/schemas/Hash'}
        size: {type: integer}
        tiles: {type: array, items: {type: object}}
        solid: {type: array, items: {type: object}}
        blocks: {type: array, items: {type: object}}
        decals: {type: array, items: {type: object}}
        entities: {type: array, items: {type: object}}
        removed: {type: array, items: {type: string}}
    SyncRequest:
      type: object
      required: [map]
      properties:
        map: {type: string}
        revision: {type: integer}
        hash: {$ref: '#/components/schemas/Hash'}
        layout: {$ref: '#/components/schemas/Hash'}
        zones: {type: array, items: {$ref: '#/components/schemas/Stamp'}}
    SyncAnswer:
      type: object
      required: [revision, hash]
      properties:
        revision: {type: integer}
        hash: {$ref: '#/components/schemas/Hash'}
        kind: {enum: [diff, snapshot, index]}
        data: {type: string, contentEncoding: base64}
        layout: {$ref: '#/components/schemas/Patch'}
        zones: {type: array, items: {$ref: '#/components/schemas/Patch'}}
    Patch:
      type: object
      required: [kind, hash, data]
      properties:
        kind: {enum: [diff, snapshot]}
        hash: {$ref: '#/components/schemas/Hash'}
        data: {type: string, contentEncoding: base64}
        x: {type: integer}
        "y": {type: integer}
        version: {type: integer}
    Credentials:
      type: object
      required: [name, password]
      properties:
        name: {type: string}
        password: {type: string}
    Profile:
      type: object
      required: [id, guest]
      properties:
        id: {type: string}
        name: {type: string}
        guest: {type: boolean}
    Session:
      type: object
      required: [token, id, guest]
      properties:
        token: {type: string}
        id: {type: string}
        name: {type: string}
        guest: {type: boolean}
    Realm:
      type: object
      required: [name, url, players]
      properties:
        name: {type: string}
        url: {type: string}
        players: {type: integer}
    Pass:
      type: object
      required: [pass, url, expires_in]
      properties:
        pass: {type: string}
        url: {type: string}
        expires_in: {type: integer, description: Seconds.}
        nodes: {type: array, items: {type: string}, description: "In a cluster, the URLs of all nodes."}
    Cluster:
      type: object
      required: [node, sequence, nodes, roles]
      properties:
        node: {type: string, description: The one that answers.}
        sequence: {type: integer, description: Of the newest entry that any node has.}
        error: {type: string, description: Why this node cannot write.}
        nodes:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              url: {type: string}
              up: {type: boolean}
              leaving: {type: boolean}
              folder: {type: boolean, description: It has a content folder.}
              players: {type: integer}
              lag: {type: integer, description: Entries that it has yet to apply.}
              roles: {type: array, items: {type: string}}
              error: {type: string}
        roles:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              node: {type: string, description: Empty while nobody holds it.}
              pinned: {type: boolean, description: An operator has put it there.}
    Entry:
      type: object
      required: [protocol, session, udp, websocket, ticket, keys]
      properties:
        protocol: {type: integer}
        session: {type: integer}
        udp: {type: string}
        websocket: {type: string}
        ticket: {type: string}
        nodes: {type: array, items: {type: string}, description: "In a cluster, the URLs of all nodes."}
        keys: {type: object, required: [client, server], properties: {client: {type: string}, server: {type: string}}}
    Entity:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        account: {type: string, readOnly: true}
        name: {type: string}
        kind: {type: string}
        map: {type: string}
        x: {type: number}
        "y": {type: number}
        z: {type: number}
        speed: {type: number}
        online: {type: boolean, readOnly: true}
        components: {type: object, description: JSON values by name. In a PATCH null removes one.}
    Character:
      type: object
      required: [id, name, account, map, x, "y"]
      properties:
        id: {type: integer}
        name: {type: string}
        account: {type: string}
        map: {type: string}
        x: {type: number}
        "y": {type: number}
    Account:
      type: object
      required: [id, guest, created, seen]
      properties:
        id: {type: string}
        name: {type: string}
        guest: {type: boolean}
        created: {type: string, format: date-time}
        seen: {type: string, format: date-time}
        ban: {type: object, properties: {reason: {type: string}, until: {type: string, format: date-time}, character: {type: string}}}
        characters: {type: array, items: {type: string}, description: "The names of its characters, if this server is a realm too."}
    BanOrder:
      type: object
      properties:
        reason: {type: string}
        seconds: {type: integer, description: 0 is for ever.}
        replace: {type: boolean, description: Lets a character's ban shorten the one that its account has.}
    ContentProblem:
      type: object
      required: [file, line, what, fix]
      properties:
        file: {type: string}
        line: {type: integer}
        what: {type: string}
        fix: {type: string}
        warning: {type: boolean}
    History:
      type: object
      required: [name, revision, revisions]
      properties:
        name: {type: string}
        revision: {type: integer}
        oldest: {type: integer}
        withdrawn: {type: boolean}
        pinned: {type: boolean}
        revisions: {type: array, items: {$ref: '#/components/schemas/Revision'}}
    Revision:
      type: object
      required: [revision, time, hash]
      properties:
        revision: {type: integer}
        time: {type: string, format: date-time}
        hash: {$ref: '#/components/schemas/Hash'}
        layout_hash: {$ref: '#/components/schemas/Hash'}
        rollback_of: {type: integer}
        renamed_from: {type: string}
        zones: {type: integer}
        tiles: {type: integer}
        solids: {type: integer}
        entities: {type: integer}
        layout: {type: boolean}
        diff_bytes: {type: integer}
