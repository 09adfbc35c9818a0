# The routes that map to no RPC, and what all routes share. Every operation gets the Error response.
openapi: 3.0.3
info:
  title: Nova
  description: >-
    A field at its default is left out of a response, and a request with an unknown field is refused.
    x-nova-right is the right that an operation needs.
  license: {name: Apache-2.0}
security:
  - token: []
  - session: []
paths:
  /healthz:
    get:
      operationId: Probe_Live
      tags: [Probe]
      summary: Answers while the dashboard runs.
      security: []
      responses: &ok
        "200": {description: The word ok., content: {text/plain: {schema: {type: string}}}}
  /readyz:
    get:
      operationId: Probe_Ready
      tags: [Probe]
      summary: Answers while home does.
      security: []
      responses: *ok
  /api/v1/openapi.json:
    get:
      operationId: Probe_Describe
      tags: [Probe]
      summary: Returns this description.
      security: []
      responses:
        "200": {description: OpenAPI 3.0., content: {application/json: {schema: {type: object}}}}

  /api/v1/login:
    get:
      operationId: Session_ListWays
      tags: [Session]
      summary: Lists the ways to sign in.
      security: []
      responses:
        "200":
          description: Who Tailscale says is there, and the page's address. Either may be empty.
          content:
            application/json:
              schema: {type: object, properties: {tailscaleLogin: {type: string}, publicUrl: {type: string}}}
    post:
      operationId: Session_Login
      tags: [Session]
      summary: Signs in by a link's token, a name and password, or Tailscale, and sets the cookie.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties: {token: {type: string}, name: {type: string}, password: {type: string, format: password}, tailscale: {type: boolean}}
      responses: &session
        "200": {description: The session., content: {application/json: {schema: {$ref: "#/components/schemas/nova.identity.v1.Session"}}}}
  /api/v1/session:
    get:
      operationId: Session_Get
      tags: [Session]
      summary: Tells who this is, and with what rights.
      responses: *session
  /api/v1/logout:
    post:
      operationId: Session_Logout
      tags: [Session]
      summary: Ends this session or token, or all of the person's.
      requestBody:
        content: {application/json: {schema: {type: object, properties: {everywhere: {type: boolean}}}}}
      responses:
        "204": {description: It has ended.}
  /api/v1/forward-auth/{app}:
    get:
      operationId: Session_ForwardAuth
      tags: [Session]
      summary: Tells Traefik or Caddy whether to let a request through to an App.
      security: []
      parameters: &app
        - {name: app, in: path, required: true, schema: {type: string}}
        - {name: X-Forwarded-Uri, in: header, schema: {type: string}}
      responses:
        "200": &admitted {description: "Let it through. Remote-User, Remote-Name and Remote-Groups say who it is."}
        "302": {description: Location is where to sign in.}
        default: {$ref: "#/components/responses/TextError"}
  /api/v1/auth-request/{app}:
    get:
      operationId: Session_AuthRequest
      tags: [Session]
      summary: Tells nginx whether to let a request through to an App.
      security: []
      parameters: *app
      responses:
        "200": *admitted
        "401": {description: Location is where to sign in.}
        default: {$ref: "#/components/responses/TextError"}

  /api/v1/events:
    get:
      operationId: Stream_WatchState
      tags: [Stream]
      summary: Streams the present state, whole at first and then as it changes.
      x-nova-right: view
      parameters:
        - {name: panel, in: query, description: "Adds screens and approvals, and leaves out devices that are not shown.", schema: {type: boolean}}
      responses:
        "200":
          description: >-
            Server-sent events with JSON data: house (nova.house.v1.WatchResponse), presence, screens and approvals
            (their services' WatchResponse), session (nova.identity.v1.Session), heartbeat, and last of all end (Error).
          content: &events {text/event-stream: {schema: {type: string}}}
  /api/v1/event-log/stream:
    get:
      operationId: Stream_FollowLog
      tags: [Stream]
      summary: Streams the event log, and resumes after any id of the last seven days.
      x-nova-right: activity
      parameters:
        - {name: Last-Event-ID, in: header, description: The last id received., schema: {type: string, format: uint64}}
        - name: after
          in: query
          description: Stands in for the header. With 0, all that is kept comes first. With neither, only new events come.
          schema: {type: string, format: uint64}
        - {name: types, in: query, description: "Types, or families such as approval.*. All when empty.", schema: {type: array, items: {type: string}}}
      responses:
        "200":
          description: >-
            Server-sent events, each named by its type, with its id and a nova.event.v1.Event as JSON. A heartbeat comes at
            once and every 5 seconds, with an id to resume from. The last is end (Error).
          content: *events
        "410": {$ref: "#/components/responses/Error"}
  /api/v1/talk:
    get:
      operationId: Stream_Talk
      tags: [Stream]
      summary: Opens the voice WebSocket.
      x-nova-right: control
      responses:
        "101": {description: "Each binary message is a nova.satellite.v1 ConnectRequest or ConnectResponse. The close code is 4000 plus a gRPC code."}
  /api/v1/mcp:
    post:
      operationId: Agent_Call
      tags: [Agent]
      summary: Takes one message of the Model Context Protocol, over its Streamable HTTP transport.
      description: Accept must name both application/json and text/event-stream. Each tool needs its own right.
      security: [{token: []}]
      requestBody:
        required: true
        content: &rpc {application/json: {schema: {type: object, description: JSON-RPC 2.0.}}}
      responses:
        "200": {description: The response., content: *rpc}
        "202": {description: A notification was taken.}
  /api/v1/say/stream:
    post:
      responses:
        "200":
          description: One object a line. A failure is the last line, and also the status if it is the first.
          content:
            application/json:
              schema:
                type: object
                properties:
                  result: {$ref: "#/components/schemas/nova.turn.v1.StreamSayResponse"}
                  error: {$ref: "#/components/schemas/Error"}

  /api/v1/cameras/still:
    get:
      operationId: Media_GetStill
      tags: [Media]
      summary: Returns a camera's latest picture.
      x-nova-right: view
      parameters:
        - &camera {name: camera, in: query, required: true, schema: {type: string}}
        - {name: small, in: query, description: "When present, one of Home Assistant's cameras gives a smaller one.", schema: {type: boolean}}
      responses: &image
        "200": {description: The picture., content: {image/*: {schema: {type: string, format: binary}}}}
  /api/v1/cameras/live:
    get:
      operationId: Media_GetLiveSegment
      tags: [Media]
      summary: Returns the next piece of a camera's live video.
      x-nova-right: view
      parameters: &segment
        - *camera
        - {name: after, in: query, description: The Nova-End of the piece before., schema: {type: string, format: date-time}}
      responses: &video
        "200":
          description: Fragmented MP4.
          headers:
            Nova-Start: {schema: {type: string, format: date-time}}
            Nova-End: {schema: {type: string, format: date-time}}
          content: {video/mp4: {schema: {type: string, format: binary}}}
        "204": {description: There is none.}
  /api/v1/cameras/footage:
    get:
      operationId: Media_GetRecordedSegment
      tags: [Media]
      summary: Returns the next piece of a camera's recording.
      x-nova-right: activity
      parameters: *segment
      responses: *video
  /api/v1/weather/tile:
    get:
      operationId: Media_GetTile
      tags: [Media]
      summary: Returns a tile of the map or of the radar.
      x-nova-right: view
      parameters:
        - {name: zoom, in: query, schema: {type: integer}}
        - {name: x, in: query, schema: {type: integer}}
        - {name: "y", in: query, schema: {type: integer}}
        - {name: frame, in: query, description: A radar frame. The map when absent., schema: {type: integer, format: int64}}
      responses: *image
  /api/v1/voices/clips:
    post:
      operationId: Media_AddClip
      tags: [Media]
      summary: Adds a recording of up to 16 MiB to a voice.
      x-nova-right: configure
      parameters:
        - {name: voice, in: query, required: true, schema: {type: string}}
        - {name: transcript, in: query, schema: {type: string}}
      requestBody:
        required: true
        content: {application/octet-stream: {schema: {type: string, format: binary}}}
      responses:
        "200":
          description: The clip as it was stored.
          content: {application/json: {schema: {type: object, properties: {clip: {$ref: "#/components/schemas/nova.voice.v1.Clip"}}}}}
  /api/v1/voices/clips/sound:
    get:
      operationId: Media_GetClip
      tags: [Media]
      summary: Returns a clip's sound.
      x-nova-right: configure
      parameters:
        - {name: id, in: query, required: true, schema: {type: string}}
      responses:
        "200": {description: The sound., content: {audio/wav: {schema: {type: string, format: binary}}}}
  /api/v1/documents:
    post:
      operationId: Media_UploadDocument
      tags: [Media]
      summary: Adds a document of up to 200 MiB.
      x-nova-right: control
      parameters:
        - {name: name, in: query, required: true, description: The file's name., schema: {type: string}}
        - {name: household, in: query, description: It is the whole household's., schema: {type: boolean}}
      requestBody:
        required: true
        content: {application/octet-stream: {schema: {type: string, format: binary}}}
      responses:
        "200":
          description: The document as it was stored.
          content: {application/json: {schema: {type: object, properties: {document: {$ref: "#/components/schemas/nova.document.v1.Document"}}}}}
  /api/v1/documents/export:
    get:
      operationId: Media_ExportDocument
      tags: [Media]
      summary: Returns all of a document's text.
      x-nova-right: view
      parameters:
        - {name: id, in: query, required: true, schema: {type: string}}
      responses:
        "200": {description: The text., content: {text/plain: {schema: {type: string}}}}

  /api/v1/phone/routine:
    post:
      <<: &phone
        tags: [Phone]
        description: The fields may also come as a form or in the query, and the first as the whole body.
        x-nova-right: control
        security: [{token: []}]
        responses:
          "200": &speech
            description: Words to speak. They come as JSON when Accept asks for that.
            content:
              text/plain: {schema: {type: string}}
              application/json:
                schema:
                  type: object
                  properties:
                    speech: {type: string}
                    ok: {type: boolean, description: False when any part is not known to have happened.}
                    reason: {type: string, description: "As in Error, with a status other than 200."}
          default: *speech
      operationId: Phone_RunRoutine
      summary: Runs a routine, by what it is called.
      requestBody: {content: {application/json: {schema: {type: object, properties: {name: &text {type: string}, requestId: *text}}}}}
  /api/v1/phone/zone:
    post:
      <<: *phone
      operationId: Phone_SetZone
      summary: Sets a room's lights, preset or temperature.
      requestBody:
        content: {application/json: {schema: {type: object, properties: {zone: *text, power: *text, preset: *text, brightness: *text, temperature: *text, requestId: *text}}}}
  /api/v1/phone/say:
    post:
      <<: *phone
      operationId: Phone_Say
      summary: Takes one typed turn.
      requestBody: {content: {application/json: {schema: {type: object, properties: {text: *text, zone: *text, requestId: *text}}}}}
  /api/v1/phone/arrive:
    post:
      <<: *phone
      operationId: Phone_Arrive
      summary: Reports that a person has come home.
      requestBody: &person {content: {application/json: {schema: {type: object, properties: {person: *text, requestId: *text}}}}}
  /api/v1/phone/leave:
    post:
      <<: *phone
      operationId: Phone_Leave
      summary: Reports that a person has left.
      requestBody: *person

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: A token from nova token create.}
    session: {type: apiKey, in: cookie, name: nova_session, description: The cookie that signing in sets.}
  responses:
    Error:
      description: An error.
      headers: &labels
        Nova-Error: {description: The reason., schema: {type: string}}
        Retry-After: {description: "Seconds to wait, where waiting helps.", schema: {type: integer}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    TextError:
      description: An error, in words for whoever is behind the proxy.
      headers: *labels
      content: {text/plain: {schema: {type: string}}}
  schemas:
    Error:
      type: object
      required: [code, reason, message]
      properties:
        reason: {type: string, description: "What went wrong, in a name that is kept for good. Later releases may add some."}
        code: {type: integer, description: The gRPC code of the reason.}
        message: {type: string, description: "Cause and remedy, for a person. Its words may change."}
