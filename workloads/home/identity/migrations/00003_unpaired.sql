-- +goose Up
-- Panels that an adult unpaired, as which no kiosk may pair itself.
CREATE TABLE identity_unpaired (
    panel TEXT PRIMARY KEY
) STRICT;
