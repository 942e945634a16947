@import java.util.List
@param List<String> warnings
@for(String warning : warnings)<p class="warning">${warning}</p>@endfor
