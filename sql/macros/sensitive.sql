{# True where a class or subclass name looks like goods that should not be suggested unasked. #}
{% macro looks_sensitive(name) -%}
{%- set words = [
    'tobacco|cigarette|cigar|cigarillo|snuff|vape|vaping|nicotine|smoking',
    'alcohol|alcoholic|beer|ale|lager|stout|wine|champagne|prosecco|liquor|liqueur|spirit',
    'whisky|whiskey|bourbon|vodka|gin|rum|tequila|brandy|cognac|sherry|hard cider|hard seltzer',
    'fuel|petrol|gasoline|diesel',
    'coupon|voucher',
    'medicine|medication|medicinal|pharmacy|pharmaceutical|prescription|otc|remedy|remedies',
    'analgesic|antacid|laxative|decongestant|antihistamine|painkiller|pain relief|pain reliever',
    'aspirin|ibuprofen|paracetamol|acetaminophen|cough|flu|sinus|allergy|sleep aid|sleeping aid',
    'diet control|slimming pill|weight loss pill',
    'infant formula|baby formula|formula milk|infant milk|baby milk|follow on milk',
    'condom|contraceptive|contraception|family planning|pregnancy|ovulation|sexual|intimate health',
    'intimate care|incontinence|feminine|tampon|sanitary|period care|hemorrhoid|hemorrhoidal',
] -%}
{%- set harmless = [
    'root beer|ginger beer|ginger ale|gngr ale|beer batter|beer battered|non alcoholic|alcohol free',
    'wine vinegar|vinegar[a-z ]* wine|wine glass|wine glasses|beer glass|beer glasses|wine gum|white spirit',
    'cooking wine|rum cake|brandy butter|brandy snap|bourbon biscuit|lighter fuel',
] -%}
{%- set spaced = "' ' || regexp_replace(lower(" ~ name ~ "), '[^a-z]+', ' ', 'g') || ' '" -%}
regexp_matches(
    regexp_replace({{ spaced }}, ' ({{ harmless | join('|') }})s? ', ' ', 'g'),
    ' ({{ words | join('|') }})s? '
)
{%- endmacro %}
