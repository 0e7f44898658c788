-- The signals that this data can give, with the weights that learning starts from.
-- Grain: signal.
{% set has_taxonomy = 'class' in columns or 'subclass' in columns %}
{{ signal_rows(blend_model, settings.blend.without + (() if has_taxonomy else ('shelf_share', 'shelf_known'))) }}
