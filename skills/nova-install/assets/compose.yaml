# What a house may lack. Start each service by its name.
services:
  home-assistant:
    image: ghcr.io/home-assistant/home-assistant:stable
    restart: unless-stopped
    # Devices are discovered by multicast.
    network_mode: host
    volumes:
      - ./home-assistant:/config
      - /etc/localtime:/etc/localtime:ro
  mosquitto:
    image: eclipse-mosquitto:2
    restart: unless-stopped
    ports: ["1883:1883"]
    volumes:
      - ./mosquitto.conf:/mosquitto/config/mosquitto.conf:ro
      - ./mosquitto:/mosquitto/data
  matter-server:
    image: ghcr.io/matter-js/matterjs-server:stable
    restart: unless-stopped
    network_mode: host
    environment:
      # Its WebSocket has no password, and only Home Assistant needs it.
      LISTEN_ADDRESS: 127.0.0.1
    volumes:
      - ./matter:/data
