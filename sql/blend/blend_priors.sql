-- The signals that this data can give, with the weights that learning starts from.
-- Grain: signal.
{% set off = settings.blend.without | list %}
{% if 'class' not in columns and 'subclass' not in columns %}
{% set off = off + ['shelf_share', 'shelf_known'] %}
{% endif %}
{% set off = off + ['shelf_variety', 'shelf_lately'] * ('shelf_known' in off) + ['brand'] * ('brand' not in columns) %}
{{ signal_rows(blend_model, off) }}
