-- The signals of the forecast of trials, with the weights that learning starts from.
-- Grain: signal.
{{ signal_rows(demand_model, settings.blend.without) }}
