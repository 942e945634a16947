@param String status
<span class="status ${status}">${status}</span>
