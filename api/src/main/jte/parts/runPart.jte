@import java.util.List
@param String kind
@param String name
@param List<String> removed
@if(removed.contains(kind))${name} (removed)@else<a href="/${kind}s/${name}">${name}</a>@endif