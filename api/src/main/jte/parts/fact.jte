@param String label
@param String value
@if(!value.isEmpty())<div><dt>${label}</dt><dd>${value}</dd></div>@endif
