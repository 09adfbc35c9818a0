# The demo integration, and the helpers, groups and scenes that it lacks.
homeassistant:
  name: Test house
  latitude: 51.48
  longitude: -0.01
  elevation: 0
  country: GB
  currency: GBP
  time_zone: Europe/London
  unit_system: metric

frontend:
demo:

input_boolean:
  guest_mode:
    name: Guest mode
  porch_plug_reachable:
    name: Porch plug reachable
    initial: true
  porch_plug_relay:
    name: Porch plug relay
input_button:
  dinner_bell:
    name: Dinner bell
input_number:
  watering_time:
    name: Watering time
    min: 0
    max: 60
    unit_of_measurement: min
input_select:
  house_mode:
    name: House mode
    options: [Day, Evening, Night]
input_text:
  fridge_note:
    name: Fridge note
input_datetime:
  wake_time:
    name: Wake time
    has_time: true
  bin_day:
    name: Bin day
    has_date: true

light:
  - platform: group
    name: Night lights
    unique_id: night_lights
    entities: [light.bed_light, light.ceiling_lights]

# A plug that a test can make unreachable.
template:
  - switch:
      - name: Porch plug
        unique_id: porch_plug
        availability: "{{ is_state('input_boolean.porch_plug_reachable', 'on') }}"
        state: "{{ is_state('input_boolean.porch_plug_relay', 'on') }}"
        turn_on:
          - action: input_boolean.turn_on
            target:
              entity_id: input_boolean.porch_plug_relay
        turn_off:
          - action: input_boolean.turn_off
            target:
              entity_id: input_boolean.porch_plug_relay

scene:
  - id: reading
    name: Reading
    entities:
      light.bed_light:
        state: "on"
        brightness: 200

script:
  good_night:
    alias: Good night
    sequence:
      - action: input_select.select_option
        target:
          entity_id: input_select.house_mode
        data:
          option: Night
