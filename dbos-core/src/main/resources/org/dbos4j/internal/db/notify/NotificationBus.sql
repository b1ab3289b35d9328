-- name: notify
-- The channel is the schema's name. The payload is the sender's origin, then tokens such as l12.
SELECT pg_notify('dbos', :payload)

-- name: notify_receiver
SELECT dbos.announce_message(:payload, :receiver)
